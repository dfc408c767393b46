import { isCallOf, symbolOf } from '../../../code/origin.js';
import { itemsOf, numberOf, presentOptionsOf } from '../../../code/read.js';
import type { CallValue, Value } from '../../../code/value.js';
import type { Limit } from '../../../model/remedies.js';
import { option, optionSlot, unreadOptions } from '../../kit/options.js';
import { DURABLE_AGENTS, PACKAGES, type Dialect } from './dialect.js';
import type { Setting } from './setting.js';

const AGENT_STEPS = 20;

function conditionName(condition: Value): string | undefined {
  return condition.kind === 'call' ? symbolOf(condition.callee, PACKAGES) : undefined;
}

/** `stopWhen` replaces the default, and the loop ends when any of its conditions holds. */
function stopLimit(stopWhen: Value): Limit {
  const conditions = presentOptionsOf(stopWhen).flatMap((one) =>
    one.kind === 'list' ? itemsOf(one).map(({ value }) => value) : [one],
  );
  const count = conditions.find((one) =>
    ['stepCountIs', 'isStepCount'].includes(conditionName(one) ?? ''),
  );
  if (count?.kind === 'call') return { kind: 'set', steps: numberOf(count.args[0]?.value) };
  const leftToModel = conditions.every((one) =>
    ['hasToolCall', 'isLoopFinished'].includes(conditionName(one) ?? ''),
  );
  return { kind: leftToModel ? 'none' : 'unknown' };
}

export function limitOf(call: CallValue, { major }: Dialect): Limit {
  const stopWhen = major === undefined || major >= 5 ? option(call, 'stopWhen') : undefined;
  if (stopWhen) return stopLimit(stopWhen);
  const maxSteps =
    major === undefined || major < 5 ? option(call, 'maxSteps', 'maxToolRoundtrips') : undefined;
  if (maxSteps) {
    const isEndless = maxSteps.kind === 'external' && maxSteps.path.at(-1) === 'Infinity';
    return isEndless ? { kind: 'none' } : { kind: 'set', steps: numberOf(maxSteps) };
  }
  if (unreadOptions(call) || isCallOf(call, PACKAGES, ...DURABLE_AGENTS))
    return { kind: 'unknown' };
  return { kind: 'default', steps: call.construct && major !== 5 ? AGENT_STEPS : 1 };
}

/** From version 5 `maxSteps` does nothing. That matters unless `stopWhen` has taken its place. */
export function checkMaxSteps({ kit, call, dialect, agent }: Setting): void {
  const slot = optionSlot(call, 'maxSteps');
  if (!slot || (dialect.major ?? 0) < 5 || option(call, 'stopWhen') || unreadOptions(call)) return;
  kit.model.traps.push({
    kind: 'ineffective',
    span: slot.span,
    cause: `${dialect.name} ignores maxSteps, so its own limit on steps applies`,
    remedy: `replace it with \`stopWhen: stepCountIs(${String(numberOf(slot.value) ?? AGENT_STEPS)})\``,
    subject: { agent: agent.name },
  });
}
