// Code that is named for approval, and was neither read as a gate nor shown to do nothing, may be one.
import { classifyCall } from '../../libraries/index.js';
import { confirmingArgumentOf } from './old-conditions.js';
import { isUnrecognised } from '../../behaviour/effects.js';
import { dependsOn, type Roles } from '../../code/flow.js';
import { sharedGuards } from './old-gates.js';
import { stepsOf, type Event, type Helper, type Step, type Summary } from '../../code/trace.js';
import type { Expr } from '../../code/tree.js';
import type { FunctionValue, Value } from '../../code/value.js';
import type { Gate } from '../../model/contract.js';
import { changesState, isHighImpact } from '../../model/effect.js';
import type { Span } from '../../model/span.js';
import { approvalNameOf, gateNameOf, namesGate } from './approval-names.js';
import type { Kit } from './kit.js';

/** The gate for code that may ask a person. */
export function possibleApproval(kit: Kit, name: string, span: Span): Gate {
  const reason = `\`${name}\` may ask for approval, and whether it holds a call back cannot be read`;
  return { kind: 'unread', ...kit.gap(span, reason), claimed: false };
}

function isGrave(step: Step): boolean {
  return step.kind === 'call' && isHighImpact(classifyCall(step.call)?.effect ?? 'read');
}

/** Whether it can reach a person or a store of requests. Code that only computes has been read in full. */
function reachesOut(step: Step): boolean {
  if (step.kind !== 'call') return step.kind === 'write';
  return isUnrecognised(step.call) || classifyCall(step.call)?.effect !== undefined;
}

/** Whether an action runs inside the helper, or only on a condition that the helper decides. */
function decides(helper: Helper, { moment }: Event): boolean {
  const inside = stepsOf(helper.body);
  if (inside.some(({ kind }) => kind === 'throw')) return true;
  if (moment.helpers.includes(helper)) return inside.some(({ kind }) => kind === 'branch');
  const made = new Set(inside.flatMap((step) => (step.kind === 'call' ? [step.call] : [])));
  const tests = new Set(inside.flatMap((step) => (step.kind === 'branch' ? [step.test] : [])));
  const isFromIt = (value: Value): boolean =>
    value === helper.result || tests.has(value) || (value.kind === 'call' && made.has(value));
  return moment.guards.some((guard) => dependsOn(guard, isFromIt));
}

function inBody(kit: Kit, { trace }: Summary, actions: readonly Event[]): Gate | undefined {
  const steps = stepsOf(trace);
  const named = steps.filter(approvalNameOf);
  if (named.length === 0) return undefined;
  // A message that puts the question is not what is being approved.
  const isDelivery = (event: Event): boolean =>
    event.kind === 'call' &&
    classifyCall(event.call)?.effect === 'send' &&
    event.moment.helpers.some((helper) => named.includes(helper));
  const deeds = actions.filter((event) => isGrave(event) && !isDelivery(event));
  const isBefore = (step: Step, event: Event): boolean =>
    steps.indexOf(step) < steps.indexOf(event);
  // With no grave effect in view, a change that comes first may be the deed itself.
  const changes = actions.filter(
    (event) => event.kind === 'call' && changesState(classifyCall(event.call)?.effect ?? 'read'),
  );
  const step = named.find((one) => {
    if (!deeds.every((deed) => isBefore(one, deed))) return false;
    if (changes.length > 0 && !changes.some((change) => isBefore(one, change))) return false;
    if (one.kind !== 'helper') return true;
    return stepsOf(one.body).some(reachesOut) && deeds.every((deed) => decides(one, deed));
  });
  return step && possibleApproval(kit, approvalNameOf(step) ?? '', step.span);
}

function nameOfDecorator(decorator: Expr): string | undefined {
  const callee = decorator.kind === 'call' ? decorator.callee : decorator;
  return callee.kind === 'name' || callee.kind === 'member' ? callee.name : undefined;
}

/** A decorator that leaves the function as it is, or is not followed, marks it for code elsewhere. */
function byDecorator(kit: Kit, fn: FunctionValue, actions: readonly Event[]): Gate | undefined {
  const isTested = sharedGuards(actions).length > 0;
  const decorators = [
    ...fn.node.decorators,
    ...(isTested ? (fn.wraps?.node.decorators ?? []) : []),
  ];
  const mark = decorators.find((decorator) => namesGate(nameOfDecorator(decorator)));
  return mark && possibleApproval(kit, nameOfDecorator(mark) ?? '', mark.span);
}

/** The gate, if a tool's decorators, or its steps before the actions, are named for approval. */
export function namedApproval(
  kit: Kit,
  summary: Summary,
  actions: readonly Event[],
): Gate | undefined {
  return inBody(kit, summary, actions) ?? (summary.of && byDecorator(kit, summary.of, actions));
}

/** The gate, if a hook that may refuse this call is named for approval or calls something that is. `onward` let it go on. */
export function namedHook(
  kit: Kit,
  { of, trace }: Summary,
  onward: readonly Event[],
  roles: Roles,
): Gate | undefined {
  const isModelsWord = sharedGuards(onward).some(
    (guard) => confirmingArgumentOf(guard, roles) !== undefined,
  );
  const name = of && (gateNameOf(of) ?? stepsOf(trace).map(approvalNameOf).find(Boolean));
  return of && name && !isModelsWord ? possibleApproval(kit, name, of.span) : undefined;
}
