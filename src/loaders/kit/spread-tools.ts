import type { RecordValue, Slot, Value } from '../../code/value.js';

/** `{ ...sendEmail, needsApproval: true }`, with the fields that were given to the tool's factory written out. */
export function withSpreadTools(value: Value, isTool: (value: Value) => boolean): Value {
  if (value.kind !== 'record') return value;
  const rest: RecordValue['rest'] = [];
  const fields: [string, Slot][] = [];
  for (const slot of value.rest) {
    const call = slot.value.kind === 'call' && isTool(slot.value) ? slot.value : undefined;
    const options = call?.args[0] && withSpreadTools(call.args[0].value, isTool);
    if (call && options?.kind === 'record') {
      fields.push(...options.fields, ...call.fields);
      rest.push(...options.rest);
    } else rest.push(slot);
  }
  if (fields.length === 0) return value;
  return { ...value, fields: new Map([...fields, ...value.fields]), rest };
}
