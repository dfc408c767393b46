// A graph whose nodes are functions, and whose edges may wait for a label that a function gives.
import { stringOf } from '../../../code/read.js';
import type { Value } from '../../../code/value.js';
import { binary, literal, type Expression } from '../../../model/expression.js';
import type { Span } from '../../../model/span.js';
import { END, targetsOf, type Workflow, type WorkflowNode } from '../../../model/workflow.js';
import { nearestName } from '../../../source/suggest.js';
import { MultiMap } from '../../../util/multi-map.js';
import { StepBuilder } from '../../kit/steps/builder.js';
import { drawnEdges, lowerSteps } from '../graph/lower.js';
import type { Step } from '../graph/step.js';
import { Wiring, type Wire } from '../graph/wiring.js';

export const START = '__start__';
const NO_LABEL = '';

export interface GraphEdge {
  readonly from: string;
  readonly to: string;
  /** Without one, it is always taken. */
  readonly label?: string;
  readonly span: Span;
}

export interface GraphNode {
  readonly id: string;
  readonly kind: string;
  readonly span: Span;
  readonly waits?: Step['waits'];
  /** Adds its steps. Where they run out, it leaves with no label. */
  readonly write: (steps: StepBuilder, ways: Ways) => void;
}

/** The ways out of one node. */
export class Ways {
  constructor(
    private readonly steps: StepBuilder,
    readonly labels: readonly string[],
    private readonly goTo: (label: string) => void,
  ) {}

  take(label = NO_LABEL): void {
    if (this.steps.isLive) this.goTo(this.labels.includes(label) ? label : NO_LABEL);
  }

  /** Takes the way whose label a value equals, and `fallback` if there is none. */
  takeBy(value: Expression, span: Span, labels = this.labels, fallback?: string): void {
    for (const label of labels)
      this.steps.when(binary(value, '==', literal(label)), span, () => this.take(label));
    this.take(fallback);
  }

  /** A label with no edge just ends the branch, which is often meant. One that is nearly a label of `unused` is not. */
  reportSlip(given: Value, unused: readonly string[]): void {
    const value = stringOf(given);
    if (value === undefined || this.labels.includes(value) || !nearestName(value, unused)) return;
    const { span } = given;
    const target = this.steps.looseEnd();
    this.steps.close(
      { kind: 'route', routes: [{ target }], span, unmapped: [{ value, span }] },
      span,
    );
    this.steps.resume([target]);
  }
}

function wiresOf(edges: readonly GraphEdge[], labels: readonly string[]): Wire[] {
  return edges.flatMap((edge) =>
    (edge.label === undefined ? [NO_LABEL, ...labels] : [edge.label]).map((output) => ({
      ...edge,
      output,
    })),
  );
}

/** Fills the workflow with each node's steps. The edges from `START` all begin together. */
export function layOut(
  workflow: Workflow,
  nodes: readonly GraphNode[],
  edges: readonly GraphEdge[],
): void {
  const start: GraphNode = {
    id: START,
    kind: 'start',
    span: workflow.span,
    write: () => undefined,
  };
  const all = [start, ...nodes];
  const outgoing = MultiMap.groupBy(edges, ({ from }) => from);
  const labelsOf = (id: string): string[] => [
    ...new Set(outgoing.of(id).flatMap(({ label }) => label ?? [])),
  ];
  const wires = all.flatMap(({ id }) => wiresOf(outgoing.of(id), labelsOf(id)));
  const outline = all.map(({ id, kind, span, waits }): [string, Step] => [
    id,
    {
      id,
      kind,
      span,
      waits,
      action: { kind: 'none' },
      way: { kind: 'choose', by: 'code', outputs: [NO_LABEL, ...labelsOf(id)] },
    },
  ]);
  const wiring = new Wiring(
    all.map(({ id }) => id),
    wires,
    [START],
  );
  const lowered = MultiMap.groupBy(
    lowerSteps(new Map(outline), wiring),
    ({ id, partOf }) => partOf ?? id,
  );
  for (const node of all) {
    const [hub, ...forks] = lowered.of(node.id);
    const [plain = { to: END, span: node.span }, ...labelled] = hub ? targetsOf(hub) : [];
    if (node === start && forks.length === 0) {
      workflow.starts.push(plain);
      continue;
    }
    if (node === start) workflow.starts.push({ to: START, span: node.span });
    const labels = labelsOf(node.id);
    const steps = new StepBuilder(node);
    const ways = new Ways(steps, labels, (label) =>
      steps.goTo(labelled[labels.indexOf(label)] ?? plain),
    );
    node.write(steps, ways);
    ways.take();
    workflow.nodes.push(...steps.nodes, ...reachedForks(steps.nodes, forks));
  }
  workflow.drawn = drawnEdges(wires.filter(({ from }) => from !== START));
}

/** A node that always gives a label never takes the way for none. */
function reachedForks(
  steps: readonly WorkflowNode[],
  forks: readonly WorkflowNode[],
): WorkflowNode[] {
  const byId = new Map<unknown, WorkflowNode>(forks.map((fork) => [fork.id, fork]));
  const reached = new Set(steps);
  for (const node of reached)
    for (const { to } of targetsOf(node)) reached.add(byId.get(to) ?? node);
  return forks.filter((fork) => reached.has(fork));
}
