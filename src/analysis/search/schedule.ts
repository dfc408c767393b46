// Where a run can go next, given the parallel branches that are under way.
// Branches whose order cannot matter to the slice run one after another. Only the others are interleaved,
// and those switch only after an edge that the slice follows.
import type { Edge, Fork, Point } from '../system/graph.js';
import type { Slice } from './slice.js';

export interface Control {
  readonly id: number;
  /** One of its branches was left unfinished, so it cannot join. */
  readonly blocked?: Fork;
  /** Inside an interleaved fork: the point of each running branch. */
  readonly threads?: readonly Point[];
  /** The thread that must move next. */
  readonly running?: Point;
}

export type Visitor = (edge: Edge | undefined, to: Point, control: Control) => void;

export const PLAIN: Control = { id: 0 };

export class Schedule {
  private readonly controls = new Map<string, Control>([['||', PLAIN]]);

  constructor(
    private readonly slice: Slice,
    private readonly interleaves: boolean,
  ) {}

  forEachMove(point: Point, control: Control, visit: Visitor): void {
    if (control.threads) {
      this.forEachThreadMove(point, control, control.threads, visit);
      return;
    }
    const spawns =
      this.interleaves && point.fork !== undefined && this.slice.conflicts.forks.has(point.fork);
    if (spawns)
      visit(undefined, point, this.intern({ blocked: control.blocked, threads: settle([point]) }));
    for (const edge of point.out) {
      const { serial } = edge;
      if (serial === undefined) visit(edge, edge.to, control);
      else if (serial.kind === 'skip') visit(edge, edge.to, this.intern({ blocked: serial.fork }));
      else if (
        serial.kind === 'join'
          ? control.blocked !== serial.fork
          : !spawns || serial.fork !== point.fork
      )
        visit(edge, edge.to, control);
    }
  }

  private forEachThreadMove(
    forkPoint: Point,
    { blocked, running }: Control,
    threads: readonly Point[],
    visit: Visitor,
  ): void {
    for (const thread of running
      ? [running]
      : threads.filter((point) => this.isWorthStarting(point, threads))) {
      for (const edge of thread.out) {
        if (edge.serial) continue;
        const next = settle(threads.map((point) => (point === thread ? edge.to : point)));
        if (next.length === 1 && next[0] === forkPoint.fork?.joined) {
          visit(edge, next[0] ?? forkPoint, this.intern({ blocked }));
          continue;
        }
        const unnoticed = this.slice.relevant[edge.id] === 0 || edge.to.atomic === true;
        const goesOn = unnoticed && next.includes(edge.to) && edge.to !== edge.to.branch?.end;
        visit(
          edge,
          forkPoint,
          this.intern({ blocked, threads: next, running: goesOn ? edge.to : undefined }),
        );
      }
    }
    if (running) return;
    // The whole fork may be left unfinished, for a later sibling of the branch around it.
    for (const edge of forkPoint.out) {
      if (edge.serial?.kind === 'skip')
        visit(edge, edge.to, this.intern({ blocked: edge.serial.fork }));
    }
  }

  /** A branch that touches nothing waits until it is the first of its fork that is still to finish. */
  private isWorthStarting({ branch }: Point, threads: readonly Point[]): boolean {
    const { activeBranches } = this.slice;
    if (branch === undefined || activeBranches.has(branch)) return true;
    return branch.fork.branches.every(
      (sibling) =>
        threads.includes(sibling.end) ||
        (sibling.index >= branch.index && !activeBranches.has(sibling)),
    );
  }

  private intern(parts: Omit<Control, 'id'>): Control {
    const key = [
      parts.blocked?.point.id,
      parts.threads?.map(({ id }) => id).join(),
      parts.running?.id,
    ].join('|');
    const control = this.controls.get(key) ?? { ...parts, id: this.controls.size };
    this.controls.set(key, control);
    return control;
  }
}

/** Starts the branches of any thread that has come to a fork, and joins any fork whose branches have all ended. */
function settle(threads: readonly Point[]): Point[] {
  const current = new Set(threads);
  for (const point of current) {
    const ended = point.branch?.end === point ? point.branch.fork : undefined;
    if (point.fork) {
      current.delete(point);
      for (const { start } of point.fork.branches) current.add(start);
      if (point.fork.branches.length === 0) current.add(point.fork.joined);
    } else if (ended?.branches.every(({ end }) => current.has(end))) {
      for (const { end } of ended.branches) current.delete(end);
      current.add(ended.joined);
    }
  }
  return [...current].sort((a, b) => a.id - b.id);
}
