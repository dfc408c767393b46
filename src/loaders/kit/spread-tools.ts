import type { Rest, Slot, Value } from '../../code/value.js';

/** `{ ...sendEmail, needsApproval: true }`, with the fields that were given to the tool's factory written out. */
export function withSpreadTools(value: Value, isTool: (value: Value) => boolean): Value {
  if (value.kind !== 'record') return value;
  const rest: Rest[] = [];
  const fields = new Map<string, Slot>(value.fields);
  let isCopy = false;
  for (const slot of value.rest) {
    const call = slot.value.kind === 'call' && isTool(slot.value) ? slot.value : undefined;
    const options = call?.args[0] && withSpreadTools(call.args[0].value, isTool);
    if (!call || options?.kind !== 'record') {
      const copied = [...fields].filter(([name, field]) => field !== value.fields.get(name));
      rest.push({
        ...slot,
        follows: [...(slot.follows ?? []), ...copied.map(([, field]) => field.value)],
      });
      continue;
    }
    isCopy = true;
    rest.push(...options.rest);
    for (const [name, field] of [...options.fields, ...call.fields]) {
      const own = value.fields.get(name);
      const wins = !own || slot.follows?.includes(own.value) === true;
      if (wins && !slot.omits?.includes(name)) fields.set(name, field);
    }
  }
  return isCopy ? { ...value, fields, rest } : value;
}
