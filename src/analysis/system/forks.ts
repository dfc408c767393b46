import {
  END,
  titleOf,
  type Fork as ForkExit,
  type Target,
  type WorkflowNode,
} from '../../model/workflow.js';
import { constant, negation, operation, TRUE, type Term } from '../logic/terms.js';
import type { SystemBuilder } from './builder.js';
import type { Forked, Frame, FrameOpener } from './frames.js';
import type { Branch, Fork, Point, Step } from './graph.js';

export function lowerFork(
  frame: Frame,
  node: WorkflowNode,
  exit: ForkExit,
  from: Point,
  open: FrameOpener,
): void {
  const active = enclosingForks(frame).find((forked) => forked.node === node);
  if (active) {
    forkAgain(frame, active, exit, from);
    return;
  }
  const { builder } = frame;
  const arrivals = builder.holder(true);
  const point = builder.after(from, [
    { kind: 'write', writes: [{ target: arrivals.at([]), value: constant({}) }] },
  ]);
  const fork: Fork = { point, branches: [], joined: builder.point(frame.branch) };
  const arrived = exit.branches.map((target, index) => {
    const branch: Branch = { fork, index, start: point, end: point };
    branch.start = builder.point(branch);
    branch.end = builder.point(branch);
    fork.branches.push(branch);
    const flag = arrivals.at([String(index)]);
    const join: Forked['join'] = exit.join && { id: exit.join.target.to, arrived: flag };
    const forked = { node, fork, outer: frame, join };
    const inner = open({ builder, copy: frame.copy, branch, end: () => branch.end, forked });
    builder.edge(branch.start, inner.pointOf(target));
    return flag;
  });
  point.fork = fork;
  builder.forks.push(fork);
  const { join } = exit;
  if (join === undefined || join.needs === 'none') {
    builder.edge(fork.joined, join ? frame.pointOf(join.target) : frame.end());
    return;
  }
  const enough = combine(arrived, join.needs === 'all' ? '&&' : '||');
  builder.edge(fork.joined, frame.pointOf(join.target), [{ kind: 'assume', condition: enough }]);
  builder.edge(fork.joined, frame.end(), [{ kind: 'assume', condition: negation(enough) }]);
}

function combine(terms: readonly Term[], operator: '&&' | '||'): Term {
  if (terms.length < 2) return terms[0] ?? TRUE;
  const middle = terms.length >>> 1;
  return operation(
    combine(terms.slice(0, middle), operator),
    operator,
    combine(terms.slice(middle), operator),
  );
}

function enclosingForks(frame: Frame): Forked[] {
  const all: Forked[] = [];
  for (let forked = frame.forked; forked; forked = forked.outer.forked) all.push(forked);
  return all;
}

/** If the target is a join that this frame's branch, or one around it, leads to: the point that arrives there. */
export function arrivalAt(frame: Frame, { to }: Target): Point | undefined {
  const arrivals = enclosingForks(frame).flatMap(({ join }) =>
    join?.id === to ? [join.arrived] : [],
  );
  if (arrivals.length === 0) return to === END ? frame.end() : undefined;
  const arrive: Step = {
    kind: 'write',
    writes: arrivals.map((target) => ({ target, value: TRUE })),
  };
  return frame.builder.edge(frame.builder.point(frame.branch), frame.end(), [arrive]).from;
}

// A branch that comes back to its own fork would nest without end. It takes one of the branches instead,
// which shows each of them after one more round, and nothing that depends on their order is proved.
function forkAgain(frame: Frame, { node, fork }: Forked, exit: ForkExit, from: Point): void {
  const doubt = {
    span: node.span,
    reason: `a branch of ${titleOf(node)} comes back to it before the others have finished`,
  };
  for (const target of exit.branches) {
    frame.builder.edge(from, frame.pointOf(target), [], { doubt: exit.join && doubt });
  }
  frame.builder.reentered.set(fork, doubt);
}

/** Adds the edges that run each fork's branches one after another, any of which may be left unfinished. */
export function serialiseForks(builder: SystemBuilder): void {
  for (const fork of builder.forks) {
    let last = fork.point;
    for (const { start, end } of fork.branches) {
      builder.edge(last, start, [], { serial: { kind: 'next', fork } });
      last = end;
    }
    builder.edge(last, fork.joined, [], { serial: { kind: 'join', fork } });
  }
  for (const point of builder.points) {
    let branch = point.branch;
    while (branch && branch.index === branch.fork.branches.length - 1)
      branch = branch.fork.point.branch;
    const next = branch?.fork.branches[branch.index + 1];
    if (next && point !== branch?.end)
      builder.edge(point, next.start, [], { serial: { kind: 'skip', fork: next.fork } });
  }
}
