import { rolesOf } from '../../../behaviour/stages.js';
import { testEach } from '../../../code/logic.js';
import { computed, literalValue } from '../../../code/make.js';
import { methodOf } from '../../../code/origin.js';
import { booleanOf, stringOf } from '../../../code/read.js';
import type { Language } from '../../../code/tree.js';
import type { Value } from '../../../code/value.js';
import type { Gate } from '../../../model/contract.js';
import { approvalGate, enablingGates, gatesWhen } from '../../kit/checks.js';
import { entriesOf, type Entry } from '../../kit/entries.js';
import type { Kit } from '../../kit/kit.js';
import { namedHook } from '../../kit/named-approvals.js';
import { option, optionSlot, unreadOptions } from '../../kit/options.js';
import { DIALECTS, sdkNameOf } from './dialect.js';

const REFUSALS = /^(reject_?content|throw_?exception|raise_?exception)$/i;

/** Whether a tool guardrail's output lets the call through. */
function allows(output: Value): Value {
  const behavior = option(output, 'behavior');
  const made = output.kind === 'call' ? methodOf(output) : undefined;
  const byDefault = sdkNameOf(output) === 'ToolGuardrailFunctionOutput' && !behavior;
  const type = byDefault ? 'allow' : (stringOf(option(behavior, 'type')) ?? made ?? '');
  if (type !== 'allow' && !REFUSALS.test(type)) return computed(output.span);
  return literalValue(type === 'allow', output.span);
}

function guardrailGates(kit: Kit, { value, span }: Entry): Gate[] {
  const fn = kit.code.functionOf(option(value, 'run', 'guardrailFunction') ?? value);
  const summary = fn && kit.code.summarise(fn);
  const passes = summary ? testEach(summary.result, allows) : computed(span);
  if (booleanOf(passes) === true && !summary?.events.some(({ kind }) => kind === 'throw'))
    return [];
  const facts = (fn ? gatesWhen(kit, passes, rolesOf(fn, []), span) : []).filter(
    ({ kind }) => kind === 'fact',
  );
  if (facts.length > 0) return facts;
  const named = summary && namedHook(kit, summary, [], () => undefined);
  if (named) return [named];
  return [
    { kind: 'other', description: `the guardrail \`${kit.quote(span)}\``, span, claimed: false },
  ];
}

/** What the runner applies before a call: `isEnabled`, the tool's input guardrails and `needsApproval`. */
export function gatesOf(kit: Kit, source: Value, language: Language, optionsAt = 0): Gate[] {
  const guardrails = entriesOf(kit, optionSlot(source, 'inputGuardrails', 'toolInputGuardrails'));
  const approval = approvalGate(
    kit,
    optionSlot(source, 'needsApproval'),
    DIALECTS[language].approvalSignature,
  );
  const unread = approval ? undefined : unreadOptions(source, optionsAt);
  const reason = 'part of its definition cannot be read';
  return [
    ...enablingGates(kit, optionSlot(source, 'isEnabled'), []),
    ...[...guardrails.entries, ...guardrails.unread].flatMap((entry) => guardrailGates(kit, entry)),
    ...(approval ? [approval] : []),
    ...(unread ? [{ kind: 'unread', reason, span: unread.span, claimed: false } as const] : []),
  ];
}
