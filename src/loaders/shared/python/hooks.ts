// What Python's frameworks have in common about hooks: options that ask a person, and slips that are worth a finding.
import { partOf, stagesOfHook } from '../../../behaviour/evaluation.js';
import type { Hook, Protocol } from '../../../behaviour/stages.js';
import { sourcesOf } from '../../../code/flow.js';
import { conditionOf } from '../../../code/logic.js';
import { computed } from '../../../code/make.js';
import { booleanOf, isNothing, stringOf } from '../../../code/read.js';
import type { ExitEvent } from '../../../code/trace.js';
import type { Slot, Value } from '../../../code/value.js';
import type { Agent } from '../../../model/agent.js';
import type { Located } from '../../../model/span.js';
import type { Binding } from '../../../model/tool.js';
import { misspelt } from '../../kit/dispatch/misspelt.js';
import type { Kit } from '../../kit/kit.js';
import { isContextParameter } from '../../kit/tools.js';
import { isOpen } from './functions.js';

export function isTruthy(result: Value): Value {
  return conditionOf(result, 'python');
}

/** For a function that takes the tool's arguments by name, and its context otherwise. */
export const argumentsByName: Protocol['argumentFor'] = ({ name, type }, { args }) =>
  name === undefined || isContextParameter(name, type()) ? undefined : partOf(args, name);

/** Takes an option such as `requires_approval`: a flag or a predicate. Says whether it may ask at all. */
export function addApproval(
  kit: Kit,
  binding: Binding,
  protocol: Protocol,
  slot: Slot | undefined,
): boolean {
  if (!slot || isNothing(slot.value) || booleanOf(slot.value) === false) return false;
  if (booleanOf(slot.value) && !slot.only)
    binding.contract.gates.push({ kind: 'approval', span: slot.span, claimed: false });
  else kit.behaviours.addHook(binding, protocol, slot, binding.name);
  return true;
}

/** The ways out of a hook when it is asked about one tool. */
export function exitsOf({ code }: Kit, hook: Hook, binding?: Binding): ExitEvent[] {
  return stagesOfHook({ code, name: binding?.name ?? '', input: binding?.tool.input }, hook)
    .flatMap(({ summary }) => summary?.events ?? [])
    .flatMap((event) =>
      event.kind === 'return' || (event.kind === 'throw' && event.moment.attempts.length === 0)
        ? [event]
        : [],
    );
}

/** The names that a hook compares the tool's name with. */
function namesTestedBy(kit: Kit, { protocol, slot }: Hook): Located<string>[] {
  const name = computed(slot.span);
  const argumentFor: Protocol['argumentFor'] = (parameter, proposal) =>
    protocol.argumentFor?.(parameter, { ...proposal, name });
  const tests = exitsOf(kit, { slot, protocol: { ...protocol, argumentFor } })
    .flatMap(({ moment, value }) => [...moment.guards, value])
    .flatMap((test) => sourcesOf(test));
  return [...new Set(tests)]
    .flatMap((test) =>
      test.kind === 'operation' &&
      ['==', 'in'].includes(test.operator) &&
      test.operands.includes(name)
        ? test.operands
        : [],
    )
    .flatMap((operand) =>
      operand.kind === 'list' ? operand.items.map(({ value }) => value) : [operand],
    )
    .flatMap((operand) => {
      const value = stringOf(operand);
      return value === undefined ? [] : [{ value, span: operand.span }];
    });
}

/** Reports the names that a hook tests or is `listed` for, if they match no tool and are a slip for one that is left open. */
export function reportMisspelt(
  kit: Kit,
  hook: Hook,
  agents: readonly Pick<Agent, 'tools'>[],
  listed: readonly Located<string>[] = [],
): void {
  const bindings = agents.flatMap(({ tools }) => tools);
  // A toolset may give them other names later, which the hook does not see.
  const seen = new Map(bindings.map((binding) => [binding, binding.name]));
  kit.onceSettled.push(() => {
    const names = [...listed, ...namesTestedBy(kit, hook)];
    const known = new Set([...seen.values(), ...kit.model.tools.map(({ name }) => name)]);
    const named = new Set(names.map(({ value }) => value));
    const open = [...seen].flatMap(([binding, name]) =>
      isOpen(binding) && !named.has(name) ? [name] : [],
    );
    for (const name of names.filter(({ value }) => !known.has(value)))
      kit.model.traps.push(...misspelt(hook.protocol.title, name, open));
  });
}
