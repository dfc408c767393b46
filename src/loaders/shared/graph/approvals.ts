import { isHighImpact } from '../../../model/effect.js';
import type { Expression } from '../../../model/expression.js';
import type { Binding } from '../../../model/tool.js';
import { inputsOf } from '../../../model/workflow.js';
import type { Origins } from './origins.js';
import { stepsAfter, valueOf, type Drawing, type Supposition } from './paths.js';
import type { Step } from './step.js';

/** What a pause's result looks like for each answer that a person can give. */
export interface Answers {
  readonly yes: readonly Supposition[];
  readonly no: readonly Supposition[];
}

interface Coverage {
  /** Names of the steps that the question is about. */
  readonly tools: string[];
  /** A step that branches on the answer in a way that cannot be followed. */
  readonly unreadTest?: Step;
}

interface Call {
  readonly binding: Binding;
  readonly step: Step;
}

/**
 * A drawn approval does not say what it approves. That is every change that only a yes leads to or,
 * where the answer guards nothing as grave, the gravest of the changes that follow a no.
 */
export function coverageOf(
  drawing: Drawing,
  origins: Origins,
  approval: Step,
  answers: Answers,
): Coverage {
  const after = (suppositions: readonly Supposition[]): Set<Step> =>
    new Set(suppositions.flatMap((one) => [...stepsAfter(drawing, approval, one, isNoApproval)]));
  const [afterYes, afterNo] = [after(answers.yes), after(answers.no)];
  const shared = sharedWithOtherPaths(drawing, approval, afterYes);
  const guarded = changesIn([...afterYes].filter((step) => !afterNo.has(step))).filter(
    ({ step }, index) => index === 0 || gravityOf(step) === GRAVE || !shared.has(step.id),
  );
  // A step that records or passes on the answer is meant to run either way.
  const open = changesIn([...afterNo]).filter(
    ({ step }) => !origins.of(...inputsOf(step.action)).has('person') || gravityOf(step) === GRAVE,
  );
  const gravest = open.reduce((most, { step }) => Math.max(most, gravityOf(step)), 0);
  const isGuarding = guarded.some(({ step }) => gravest < GRAVE || gravityOf(step) > MILD);
  const gravestOpen = isGuarding ? [] : open.filter(({ step }) => gravityOf(step) === gravest);
  const exposed = gravest === GRAVE ? gravestOpen : gravestOpen.slice(0, 1);

  const tools = [...new Set([...guarded, ...exposed].map(({ binding }) => binding.name))];
  const isUnread = (condition: Expression): boolean =>
    origins.of(condition).has('person') &&
    [...answers.yes, ...answers.no].every((one) => valueOf(condition, drawing, one) === undefined);
  const unreadTest = [...afterYes].find((step) => conditionsOf(step).some(isUnread));
  return { tools, unreadTest: isGuarding ? undefined : unreadTest };
}

const [MILD, CONTAINED, GRAVE] = [1, 2, 3];

/** 0 for a step that changes nothing. */
function gravityOf({ action }: Step): number {
  if (action.kind !== 'tool') return 0;
  const entry = action.binding.tool.catalogue;
  if (entry?.effect === 'read') return 0;
  if (!entry || !isHighImpact(entry.effect)) return MILD;
  return entry.contained === undefined ? GRAVE : CONTAINED;
}

/** The steps after an approval that some other path joins, and those that follow them. */
function sharedWithOtherPaths(
  { wiring }: Drawing,
  approval: Step,
  after: ReadonlySet<Step>,
): Set<string> {
  const inside = new Set([...after].map(({ id }) => id));
  const isJoined = (id: string): boolean =>
    wiring.into(id).some(({ from }) => from !== approval.id && !inside.has(from));
  const shared = new Set([...inside].filter(isJoined));
  for (const id of shared) for (const { to } of wiring.from(id)) if (inside.has(to)) shared.add(to);
  return shared;
}

function changesIn(steps: readonly Step[]): Call[] {
  return steps.flatMap((step) =>
    step.action.kind === 'tool' && gravityOf(step) > 0
      ? [{ step, binding: step.action.binding }]
      : [],
  );
}

function isNoApproval({ action }: Step): boolean {
  return action.kind !== 'approval';
}

function conditionsOf({ way, action }: Step): readonly Expression[] {
  if (way.kind === 'choose') return inputsOf(action);
  return 'cases' in way ? way.cases.flatMap(({ when }) => when ?? []) : [];
}
