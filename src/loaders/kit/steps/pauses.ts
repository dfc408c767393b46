// Which calls a pause approves is known only when the whole workflow is there.
import { conjunctsOf } from '../../../code/logic.js';
import { isHighImpact } from '../../../model/effect.js';
import { allOf, anyOf, binary, literal, referencesIn } from '../../../model/expression.js';
import { bindingsOfNode } from '../../../model/model.js';
import { spanKey, type Span } from '../../../model/span.js';
import type { Binding } from '../../../model/tool.js';
import {
  END,
  inputsOf,
  targetsOf,
  visibleId,
  type Approval,
  type Workflow,
  type WorkflowNode,
} from '../../../model/workflow.js';
import type { Kit } from '../kit.js';
import { settingIn } from './settings.js';
import { testsOfAnswer, type AnswerTests } from './answers.js';
import { batchOf, indexOf, reach } from './reach.js';
import type { Known } from './simplify.js';

/** A pause as it is first added. `settlePause` works out the rest. */
export const PAUSE: Approval = { kind: 'approval', tools: [], timesOut: false };

export interface Pause {
  readonly node: WorkflowNode;
  readonly span: Span;
  /** Its answer goes to a model or into a message, so unless it is also tested it is input and approves nothing. */
  readonly isInput?: boolean;
  /** Its answer is tested in a way that the steps do not show. */
  readonly isTestedUnseen?: boolean;
}

/** One call that may follow a pause. */
interface Covered {
  readonly node: WorkflowNode;
  readonly binding: Binding;
}

const proposes = ({ action }: WorkflowNode): boolean => action.kind === 'propose';
const pauses = ({ action }: WorkflowNode): boolean => action.kind === 'approval';

/** Whether the pause is on the way of a batch of this tool alone. A tool that only shares a batch is not being asked about. */
export function isReachedBy(
  tool: string,
  node: WorkflowNode,
  nodes: ReadonlyMap<string, WorkflowNode>,
  known?: Known,
): boolean {
  const from = [...nodes.values()].filter(proposes).flatMap(targetsOf);
  return reach(nodes, {
    from,
    known: (part) => batchOf(tool)(part) ?? known?.(part),
    stopsAt: proposes,
  }).has(node);
}

function callsAfter(
  pause: WorkflowNode,
  nodes: ReadonlyMap<string, WorkflowNode>,
  answer?: Known,
): Covered[] {
  const reached = (tool?: string): Set<WorkflowNode> =>
    reach(nodes, {
      from: targetsOf(pause),
      known: (part) => answer?.(part) ?? (tool === undefined ? undefined : batchOf(tool)(part)),
      stopsAt: (node) => proposes(node) || node === pause,
    });
  return [...reached()].flatMap((node) =>
    bindingsOfNode(node)
      .filter(
        ({ name }) =>
          node.action.kind === 'tool' ||
          (isReachedBy(name, pause, nodes) && reached(name).has(node)),
      )
      .map((binding) => ({ node, binding })),
  );
}

/** A node's own logging and bookkeeping often follow a question, and are not what it is about. */
function isMinor({ binding: { tool } }: Covered): boolean {
  return tool.origin === 'step' && !tool.body?.effects.some(({ effect }) => isHighImpact(effect));
}

/** The calls that a no stops. If it stops none, then those that it was meant to. */
function coveredBy(
  workflow: Workflow,
  pause: WorkflowNode,
  no: Known | undefined,
): { calls: Covered[]; isHeeded: boolean } {
  const nodes = indexOf(workflow.nodes);
  const all = callsAfter(pause, nodes);
  const anyway = new Set((no ? callsAfter(pause, nodes, no) : []).map(({ binding }) => binding));
  const stopped = all.filter(({ binding }) => !anyway.has(binding));
  const unasked = reach(nodes, { from: workflow.starts, stopsAt: pauses });
  const isOnlyBehindIt = ({ node, binding }: Covered): boolean =>
    !unasked.has(node) &&
    workflow.nodes.every(
      (other) => other === node || bindingsOfNode(other).every(({ name }) => name !== binding.name),
    );
  const calls = stopped.filter((call) => !isMinor(call) || isOnlyBehindIt(call));
  const isHeeded = stopped.some((call) => !isMinor(call));
  // A grave step that runs on a no as well is the fault to report, whatever else the no stops.
  return {
    calls: isHeeded ? calls : [...calls, ...all.filter((call) => !isMinor(call))],
    isHeeded,
  };
}

/** Whether the graph can come round to a direct call again with no new question. */
function comesRound(workflow: Workflow, { node }: Covered): boolean {
  if (node.action.kind !== 'tool') return false;
  const nodes = indexOf(workflow.nodes);
  const again = reach(nodes, { from: targetsOf(node), stopsAt: pauses });
  return again.has(node) && [...again].some((other) => other.id === visibleId(node));
}

function feedsCall(pause: WorkflowNode, { nodes }: Workflow): boolean {
  return nodes.some(
    ({ action }) =>
      action.kind === 'tool' &&
      inputsOf(action)
        .flatMap(referencesIn)
        .some(({ root, path }) => root === 'node' && path[0] === pause.id),
  );
}

/** A pause that a setting can switch off, and that is on by default, is skipped only where someone chose that. */
function doubtIfSwitched(
  kit: Kit,
  { nodes }: Workflow,
  span: Span,
  calls: readonly Covered[],
): void {
  const key = spanKey(span);
  const pause = kit.code.calls.find(
    (call) => call.span.start === span.start && spanKey(call.span) === key,
  );
  const settings = conjunctsOf(pause?.moment.guards ?? []).flatMap(
    (test) => settingIn(kit, test) ?? [],
  );
  const [setting] = settings;
  if (!setting || !settings.every(({ holds }) => holds)) return;
  const reason = `this pause is skipped where ${setting.name} is changed from its default, and how it is deployed is not known`;
  const gate = { kind: 'unread', ...kit.gap(span, reason), claimed: false } as const;
  const names = new Set(calls.map(({ binding }) => binding.name));
  for (const binding of nodes.flatMap(bindingsOfNode))
    if (names.has(binding.name)) binding.contract.gates.push(gate);
}

/** Fills in which tools a pause approves and what counts as a yes, and gives those tools' bindings. */
export function settlePause(
  kit: Kit,
  workflow: Workflow,
  { node, span, isInput, isTestedUnseen = false }: Pause,
): Binding[] {
  const { action } = node;
  if (action.kind !== 'approval') return [];
  const isDecided = action.rejected !== undefined || action.unseen !== undefined;
  const { yes, no, isObscure: isUnread } = testsOfAnswer(node, workflow.nodes);
  const isObscure = isUnread || isTestedUnseen;
  if (!isDecided && !yes && !isObscure && (isInput ?? feedsCall(node, workflow))) return [];
  const { calls, isHeeded } = coveredBy(workflow, node, isDecided ? undefined : no);
  const isInDoubt = !isDecided && isObscure && !isHeeded && calls.length > 0;
  if (calls.length > 0) doubtIfSwitched(kit, workflow, span, calls);
  node.action = {
    ...action,
    tools: [...new Set(calls.map(({ binding }) => binding.name))],
    batch: !calls.some((call) => comesRound(workflow, call)),
    answer: yes,
    unseen: isInDoubt
      ? kit.gap(
          span,
          'the test of the answer cannot be read, so this pause may or may not be an approval',
        )
      : action.unseen,
  };
  return calls.map(({ binding }) => binding);
}

/** Whether a reply lets through one of the calls that a plain no stops. */
export function letsThrough(
  workflow: Workflow,
  pause: WorkflowNode,
  no: Known,
  reply: Known,
): boolean {
  const nodes = indexOf(workflow.nodes);
  const anyway = new Set(callsAfter(pause, nodes, no).map(({ binding }) => binding));
  const tools = pause.action.kind === 'approval' ? pause.action.tools : [];
  return callsAfter(pause, nodes, reply).some(
    ({ binding }) => !anyway.has(binding) && tools.includes(binding.name),
  );
}

/** The pause, where an answer that passes its test may not be a person's yes. */
export function inDoubt(pause: Approval, unseen: Approval['unseen']): Approval {
  return { ...pause, answer: undefined, unseen };
}

/** The pause, where a missing answer is known to be stopped or never to come, and so is no no that gets through. */
export function withoutMissing(pause: Approval, { parts }: AnswerTests): Approval {
  const isMissing = allOf(parts.map((part) => binary(part, '==', literal(null))));
  return { ...pause, answer: pause.answer && anyOf([pause.answer, isMissing]) };
}

/** A resume starts the node again, so each call from which its pause can be reached is repeated. */
export function markReruns(
  steps: readonly WorkflowNode[],
  { node, span }: Pause,
  repeats: ReadonlyMap<string, string>,
  isKept: (step: WorkflowNode) => boolean = () => false,
): void {
  const sources = new Map<string, WorkflowNode[]>();
  for (const step of steps) {
    for (const to of [...targetsOf(step).map((target) => target.to), repeats.get(step.id)]) {
      // An edge to the node itself starts a new run of it.
      if (to !== undefined && to !== END && to !== visibleId(step))
        sources.set(to, [...(sources.get(to) ?? []), step]);
    }
  }
  const earlier = new Set(sources.get(node.id));
  for (const step of earlier) {
    for (const source of sources.get(step.id) ?? []) earlier.add(source);
    if (['tool', 'dispatch', 'agent'].includes(step.action.kind) && !isKept(step))
      step.rerunBy ??= span;
  }
}
