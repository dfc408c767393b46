import type { Proposal, Protocol } from '../../../behaviour/stages.js';
import { jsonTextOf } from '../../../code/evaluate/builtins/data.js';
import { negate } from '../../../code/logic.js';
import { computed } from '../../../code/make.js';
import { methodOf } from '../../../code/origin.js';
import type { Language } from '../../../model/language.js';
import type { Value } from '../../../code/value.js';
import type { AgentLink } from '../../../model/agent.js';
import type { Binding } from '../../../model/tool.js';
import { entriesOf } from '../../kit/entries.js';
import type { Kit } from '../../kit/kit.js';
import { option, unreadOptions } from '../../kit/options.js';
import {
  addApproval,
  fieldIn,
  gatingOption,
  isOneOf,
  isTruthy,
  type Listed,
} from '../../kit/predicates.js';
import { sdkPathOf } from './dialect.js';

export const NEEDS_APPROVAL: Protocol = {
  title: 'the test for approval',
  isFixed: true,
  argumentFor: ({ index }, { args }) => (index === 1 ? args : undefined),
  pauses: isTruthy,
};

const IS_ENABLED: Protocol = {
  title: 'the test that enables it',
  isFixed: true,
  argumentFor: ({ of }, { context, objectWith }) =>
    of.language === 'python' ? context : objectWith({ runContext: context }),
  allows: isTruthy,
};

/** Python's `ToolContext`, which is the run's context with the call added. */
export function toolContextOf({ name, args, objectWith }: Proposal): Value {
  return objectWith({ tool_name: name, tool_arguments: jsonTextOf(args) });
}

const REFUSALS = ['rejectContent', 'throwException', 'reject_content', 'raise_exception'];

const GUARDRAIL: Protocol = {
  title: 'a guardrail',
  isFixed: true,
  argumentFor: ({ of }, proposal) => {
    const { name, args, context, objectWith } = proposal;
    return of.language === 'python'
      ? objectWith({ context: toolContextOf(proposal) })
      : objectWith({ context, toolCall: objectWith({ name, arguments: jsonTextOf(args) }) });
  },
  allows: (output) => {
    const factory =
      output.kind === 'call' && !output.construct && sdkPathOf(output).length > 0
        ? methodOf(output)
        : undefined;
    if (factory !== undefined) return !REFUSALS.includes(factory);
    return negate(isOneOf(fieldIn(fieldIn(output, 'behavior'), 'type'), ...REFUSALS));
  },
};

const OUTPUT_GUARDRAIL: Protocol = { ...GUARDRAIL, allows: undefined, isAfter: true };

function addGuardrails(
  kit: Kit,
  subject: Binding | AgentLink,
  listed: Listed,
  protocol: Protocol,
  ...names: string[]
): void {
  const list = gatingOption(kit, subject, listed, ...names);
  const { entries, unread } = entriesOf(kit, list);
  for (const { value, span, maybe } of entries) {
    const run = option(value, 'run', 'guardrailFunction') ?? value;
    const only = maybe || list?.only ? computed(span) : undefined;
    kit.behaviours.addHook(subject, protocol, { value: run, span, only });
  }
  for (const { span } of unread)
    kit.behaviours.addHook(subject, protocol, { value: computed(span), span });
}

/** What the runner applies to a call: `isEnabled`, `needsApproval`, and the tool's guardrails. */
export function addGates(
  kit: Kit,
  subject: Binding | AgentLink,
  listed: Listed,
  language: Language,
  optionsAt = 0,
): void {
  kit.behaviours.addHook(subject, IS_ENABLED, gatingOption(kit, subject, listed, 'isEnabled'));
  const approval = gatingOption(kit, subject, listed, 'needsApproval');
  // TypeScript takes whatever is neither a function nor a boolean for `false`.
  if (language === 'python' || approval?.value.kind !== 'string')
    addApproval(kit, subject, NEEDS_APPROVAL, approval);
  addGuardrails(kit, subject, listed, GUARDRAIL, 'inputGuardrails', 'toolInputGuardrails');
  addGuardrails(kit, subject, listed, OUTPUT_GUARDRAIL, 'outputGuardrails', 'toolOutputGuardrails');
  const unread = approval ? undefined : unreadOptions(listed.value, optionsAt);
  if (!unread) return;
  const { span } = unread;
  if ('contract' in subject)
    subject.contract.gates.push({
      kind: 'unread',
      reason: 'part of its definition cannot be read',
      span,
      claimed: false,
    });
  else
    kit.behaviours.addHook(
      subject,
      { title: 'one of these options' },
      { value: computed(span), span },
    );
}
