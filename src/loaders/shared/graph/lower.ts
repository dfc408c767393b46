import type { Span } from '../../../model/span.js';
import { END, type Exit, type Target, type WorkflowNode } from '../../../model/workflow.js';
import { findJoins, type Branching, type JoinGraph } from './joins.js';
import { afterId, beforeId, type Case, type Step } from './step.js';
import type { Wire, Wiring } from './wiring.js';

/** The workflow nodes of a drawn graph: one for each step, and helpers for fan-outs and joins. */
export function lowerSteps(steps: ReadonlyMap<string, Step>, wiring: Wiring): WorkflowNode[] {
  const successors = new Map(
    [...steps.values()].map(({ id, loop }) => [
      id,
      [...(wiring.successors.get(id) ?? []), ...(loop === undefined ? [] : [loop])],
    ]),
  );
  const waits = (id: string): boolean => steps.get(id)?.waits !== undefined;
  const graph = { successors, depths: wiring.depths, waits };
  return [...steps.values()].flatMap((step) => new Lowering(step, steps, wiring, graph).nodes());
}

/** Each pair of nodes that some wire connects, once. */
export function drawnEdges(wires: readonly Wire[]): { from: string; to: string }[] {
  return [
    ...new Map(wires.map(({ from, to }) => [JSON.stringify([from, to]), { from, to }])).values(),
  ];
}

/** Where a run may start. */
export function startsAt(ids: readonly string[], steps: ReadonlyMap<string, Step>): Target[] {
  return ids
    .flatMap((id) => steps.get(id) ?? [])
    .map((step) => ({ to: entryOf(step), span: step.span }));
}

function entryOf(step: Step): string {
  return step.before ? beforeId(step.id) : step.id;
}

class Lowering {
  private readonly helpers: WorkflowNode[] = [];
  private readonly targets = new Map<string, Target>();

  constructor(
    private readonly step: Step,
    private readonly steps: ReadonlyMap<string, Step>,
    private readonly wiring: Wiring,
    private readonly graph: JoinGraph,
  ) {}

  nodes(): WorkflowNode[] {
    const { id, kind, title, span, action, before, after, errorOutput, retry, returns } = this.step;
    let exit = this.exit();
    if (after) exit = { kind: 'next', target: this.helper(exit, afterId(id), after) };
    if (before) this.helper({ kind: 'next', target: { to: id, span } }, beforeId(id), before);

    let onError = errorOutput === undefined ? undefined : this.target(errorOutput);
    // Only a call has an outcome. Any other step that may fail just has two ways out.
    if (onError && action.kind !== 'tool') {
      if (this.failsElsewhere()) {
        exit = { kind: 'choose', targets: [this.helper(exit), onError], by: 'code' };
      }
      onError = undefined;
    }
    const lowered =
      action.kind === 'iterate'
        ? { kind: action.kind, over: action.over, body: this.target(action.bodyOutput) }
        : action;
    const node = { id, kind, title, span, action: lowered, exit, onError, retry, returns };
    return [node, ...this.helpers];
  }

  private failsElsewhere(): boolean {
    const { way, errorOutput } = this.step;
    return way.kind !== 'next' || way.output !== errorOutput;
  }

  private exit(): Exit {
    const { way } = this.step;
    switch (way.kind) {
      case 'stop':
        return { kind: 'none' };
      case 'next':
        return { kind: 'next', target: this.target(way.output) };
      case 'choose':
        return { kind: 'choose', by: way.by, targets: way.outputs.map((out) => this.target(out)) };
      case 'route':
        return this.router(way.cases);
      case 'each':
        return this.everyMatch(way.cases);
    }
  }

  private router(cases: readonly Case[]): Exit {
    const routes = cases.map(({ when, output }) => ({ when, target: this.target(output) }));
    return { kind: 'route', routes, span: this.step.span };
  }

  private everyMatch(cases: readonly Case[]): Exit {
    const branches = cases.map((one) =>
      this.helper(this.router(one.when ? [one, { output: '' }] : [one])),
    );
    const reached = new Set(this.wiring.successors.get(this.step.id));
    const { join } = findJoins(this.graph, this.step.id, [...reached]);
    return this.fork(branches, join);
  }

  private target(output: string): Target {
    let target = this.targets.get(output);
    if (!target) this.targets.set(output, (target = this.follow(output)));
    return target;
  }

  private follow(output: string): Target {
    const { id, span, loop } = this.step;
    const spans = new Map(this.wiring.from(id, output).map((wire) => [wire.to, wire.span]));
    const [first, second] = spans.keys();
    if (first === undefined) return { to: loop ?? END, span };
    if (second === undefined) return this.branch(first, spans);
    return this.branch(findJoins(this.graph, id, [...spans.keys()]), spans);
  }

  private branch(branch: string | Branching, spans: ReadonlyMap<string, Span>): Target {
    if (typeof branch === 'string') return this.enter(branch, spans.get(branch));
    const branches = branch.branches.map((inner) => this.branch(inner, spans));
    return this.helper(this.fork(branches, branch.join));
  }

  private fork(branches: readonly Target[], join: string | undefined): Exit {
    if (join === undefined) return { kind: 'parallel', branches };
    const needs = this.steps.get(join)?.waits ?? 'one';
    return { kind: 'parallel', branches, join: { target: this.enter(join), needs } };
  }

  private enter(id: string, span = this.step.span): Target {
    const step = this.steps.get(id);
    return { to: step && id !== this.step.loop ? entryOf(step) : id, span };
  }

  private helper(
    exit: Exit,
    id = `${this.step.id} (${String(this.helpers.length + 1)} of its ways out)`,
    action: WorkflowNode['action'] = { kind: 'none' },
  ): Target {
    const { kind, title, span, id: partOf } = this.step;
    this.helpers.push({ id, kind, title, span, partOf, action, exit });
    return { to: id, span };
  }
}
