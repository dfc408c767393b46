import { asksPerson } from '../../../behaviour/answers.js';
import { isUnrecognised } from '../../../behaviour/effects.js';
import { rolesOf, type Signature } from '../../../behaviour/stages.js';
import { unseenArguments } from '../../../code/evaluate/functions.js';
import { dependsOn } from '../../../code/flow.js';
import { recordValue, slotFor, stringValue } from '../../../code/make.js';
import { isCallOf } from '../../../code/origin.js';
import { booleanOf, stringOf } from '../../../code/read.js';
import { callsIn, type ExitEvent, type Summary } from '../../../code/trace.js';
import type { FunctionValue, Slot, Value } from '../../../code/value.js';
import type { Gate } from '../../../model/contract.js';
import { readingOf } from '../../kit/checks.js';
import type { Kit } from '../../kit/kit.js';
import { approvalFrom } from '../../kit/lax-answers.js';
import { gatesFrom, sharedGuards } from '../../kit/old-gates.js';
import { option } from '../../kit/options.js';
import { isUnseenAnswer } from '../../kit/unseen-answers.js';
import { refusal, sometimes } from '../../shared/claude-permissions/permissions.js';
import { ALL_PACKAGES } from './packages.js';

/** `pass` leaves the call to the rules. */
type Decision = 'allow' | 'deny' | 'ask' | 'pass' | 'unknown';

interface Exit extends ExitEvent {
  readonly decision: Decision;
}

/** How a callback treats the calls of one tool. */
export interface Ruling {
  readonly gates: readonly Gate[];
  /** Whatever it does not stop, it approves, so that nobody is asked after it. */
  readonly approves: boolean;
}

/** `canUseTool(name, input)`, or a `PreToolUse` hook, which takes both in one record. */
export interface Callback {
  readonly kind: 'permission' | 'hook';
  readonly slot: Slot;
  /** What a hook's `ask` leads to. */
  readonly prompt?: (tool: string) => readonly Gate[];
}

const NAMES = { permission: 'the permission callback', hook: 'a PreToolUse hook' };

function decisionOf(value: Value, kind: Callback['kind']): Decision {
  if (isCallOf(value, ALL_PACKAGES, 'PermissionResultAllow')) return 'allow';
  if (isCallOf(value, ALL_PACKAGES, 'PermissionResultDeny')) return 'deny';
  if (value.kind === 'literal') return kind === 'hook' ? 'pass' : 'deny';
  if (
    value.kind !== 'record' &&
    !(
      value.kind === 'call' &&
      value.construct &&
      value.callee.kind === 'external' &&
      ALL_PACKAGES.includes(value.callee.module)
    )
  ) {
    return 'unknown';
  }
  if (booleanOf(option(value, 'continue', 'continue_')) === false) return 'deny';
  const stated =
    option(option(value, 'hookSpecificOutput'), 'permissionDecision') ??
    option(value, 'behavior', 'decision');
  if (!stated) return kind === 'hook' ? 'pass' : 'unknown';
  const word = stringOf(stated);
  if (word === 'allow' || word === 'approve') return 'allow';
  if (word === 'deny' || word === 'block') return 'deny';
  return word === 'ask' ? 'ask' : 'unknown';
}

function exitsOf({ result }: Summary, kind: Callback['kind']): Exit[] {
  const options = result.kind === 'union' ? result.options : [{ value: result, when: [] }];
  return options.map(({ value, when }) => ({
    kind: 'return',
    span: value.span,
    value,
    moment: { guards: when, loops: [], attempts: [], helpers: [] },
    decision: decisionOf(value, kind),
  }));
}

function argumentsFor(fn: FunctionValue, kind: Callback['kind'], tool: string): [Value, Signature] {
  const name = stringValue(tool, fn.span);
  if (kind === 'permission') return [name, ['context', 'arguments']];
  const [input] = unseenArguments(fn).args;
  const fields: [string, Slot][] = [
    ['tool_name', slotFor(name)],
    ['hook_event_name', slotFor(stringValue('PreToolUse', fn.span))],
  ];
  return [recordValue(fn.span, input ? [...fields, ['tool_input', input]] : fields), ['arguments']];
}

/** Runs the callback on the tool's name, and reads what lies on the way to each answer that lets the call go on. */
export function rulingOf(kit: Kit, { kind, slot, prompt }: Callback, tool: string): Ruling {
  const { span } = slot;
  const unread = (): Ruling => {
    const { reason } = kit.gap(span, `${NAMES[kind]} decides by code that cannot be read`);
    return { gates: [{ kind: 'unread', reason, span, claimed: false }], approves: false };
  };
  const fn = kit.code.functionOf(slot.value);
  if (!fn) return unread();
  const [first, signature] = argumentsFor(fn, kind, tool);
  const summary = kit.code.summarise(fn, [first]);
  const exits = exitsOf(summary, kind);
  const onward = exits.filter(({ decision }) => decision !== 'deny');
  const all = (wanted: Decision): boolean => onward.every(({ decision }) => decision === wanted);
  const some = (wanted: Decision): boolean => onward.some(({ decision }) => decision === wanted);
  if (onward.length === 0) return { gates: [refusal(span)], approves: false };
  if (some('unknown')) return unread();
  const approves = all('allow');
  if (some('ask')) {
    const gates = prompt?.(tool) ?? [];
    return { gates: all('ask') ? gates : gates.map(sometimes), approves };
  }
  if (onward.length === exits.length) return { gates: [], approves };

  const reading = readingOf(kit, rolesOf(fn, signature));
  const question = callsIn(summary).find(asksPerson);
  const approval = approvalFrom(question, onward, reading, kit);
  const gates = [...(approval ? [approval] : []), ...gatesFrom(sharedGuards(onward), reading)];
  if (approval) return { gates, approves };
  // An answer that comes from a call that is not followed may be a person's.
  const tests = exits.flatMap(({ moment }) => moment.guards);
  if (tests.some((test) => dependsOn(test, mayAsk))) return unread();
  const check: Gate = {
    kind: 'other',
    description: `each call in ${NAMES[kind]}`,
    span,
    claimed: false,
  };
  return { gates: [...gates.filter((gate) => gate.kind !== 'other'), check], approves };
}

function mayAsk(value: Value): boolean {
  if (value.kind !== 'call') return isUnseenAnswer(value);
  const isPromise = value.callee.kind === 'external' && value.callee.path.at(-1) === 'Promise';
  return isPromise || isUnrecognised(value);
}
