import { optionsOf } from '../../../code/read.js';
import { pathOf } from '../../../code/flow.js';
import type { CallValue, Slot, Value } from '../../../code/value.js';
import type { Agent } from '../../../model/agent.js';
import type { Kit } from '../../kit/kit.js';
import { option, optionSlot, unreadOptions, type OptionSlot } from '../../kit/options.js';
import { oneOf } from '../../kit/predicates.js';
import type { Dialect } from './dialect.js';

/** One `generateText`, `streamText` or agent construction, and the agent that is read from it. */
export interface Setting {
  readonly kit: Kit;
  readonly call: CallValue;
  readonly dialect: Dialect;
  readonly agent: Agent;
}

function isPassedOn(value: Value): boolean {
  return pathOf(value).root.kind === 'parameter';
}

/** What an agent's `prepareCall` may return in place of its options. */
function preparedOptions(kit: Kit, call: CallValue): Value[] {
  const prepare = option(call, 'prepareCall');
  return prepare ? optionsOf(kit.code.resultOf(prepare)).filter((one) => !isPassedOn(one)) : [];
}

/** An option as `prepareCall` leaves it. It is dropped by a result that does not pass the others on. */
export function callOption(
  { kit, call }: Pick<Setting, 'kit' | 'call'>,
  ...names: readonly string[]
): OptionSlot | undefined {
  const own = optionSlot(call, ...names);
  const slots = preparedOptions(kit, call).map((prepared) => {
    const given = optionSlot(prepared, ...names);
    if (given)
      return given.value.kind === 'member' &&
        names.includes(given.value.name ?? '') &&
        isPassedOn(given.value)
        ? own
        : given;
    const keeps =
      prepared.kind !== 'record' ||
      prepared.rest.some(({ omits = [] }) => names.every((name) => !omits.includes(name)));
    return keeps ? own : undefined;
  });
  return slots.every((slot) => slot === own) ? own : oneOf(slots);
}

/** Options that cannot be read, given directly or by `prepareCall`. */
export function hiddenOptions({ kit, call }: Setting): Slot | undefined {
  const prepared = preparedOptions(kit, call).flatMap((value): Slot[] =>
    value.kind === 'record'
      ? value.rest.filter((rest) => !isPassedOn(rest.value))
      : value.kind === 'literal'
        ? []
        : [{ value, span: value.span }],
  );
  return unreadOptions(call) ?? prepared[0];
}
