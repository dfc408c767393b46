import { booleanOf, optionsOf, stringOf } from '../../code/read.js';
import { isUnrecognised } from '../../behaviour/effects.js';
import { classifyCall } from '../../libraries/index.js';
import { callsIn, type Summary } from '../../code/trace.js';
import type { Value } from '../../code/value.js';
import type { Trap } from '../../model/trap.js';
import { snakeCase } from './options.js';

const ASKS_FOR_APPROVAL = /(^|_)(ask|request|get|await|wait)_(\w+_)?(approval|permission)$/;

function isYes(value: Value): boolean {
  if (value.kind !== 'record')
    return booleanOf(value) ?? /^(approved|granted|yes)\b/i.test(stringOf(value) ?? '');
  return ['approved', 'status', 'decision', 'result'].some((name) => {
    const field = value.fields.get(name)?.value;
    return field !== undefined && field.kind !== 'record' && isYes(field);
  });
}

/** The trap, if a tool is named for asking someone's approval, and its code says yes without reaching anyone. */
export function rubberStampIn(tool: string, summary: Summary): Trap[] {
  if (!ASKS_FOR_APPROVAL.test(snakeCase(tool)) || !optionsOf(summary.result).every(isYes))
    return [];
  const reachesOut = callsIn(summary).some((call) => {
    const known = classifyCall(call);
    return isUnrecognised(call) || known?.effect !== undefined || known?.asksPerson === true;
  });
  if (reachesOut || summary.gaps.length > 0 || summary.events.some(({ kind }) => kind === 'throw'))
    return [];
  return [
    {
      kind: 'self-approved',
      span: summary.result.span,
      cause: `${tool} asks nobody, and answers every request with an approval`,
      remedy: "return a person's real answer, or have the framework ask before the action itself",
      subject: { tool },
    },
  ];
}
