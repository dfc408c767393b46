import type { Router, WorkflowNode } from '../../model/workflow.js';
import { negation, type Term } from '../logic/terms.js';
import type { NodeCopy } from './builder.js';
import { lowerFork } from './forks.js';
import type { Frame, FrameOpener } from './frames.js';
import type { Point } from './graph.js';
import { Binder } from './names.js';

/** Returns the point from which the node leaves, once its action is done. */
export function lowerExit(frame: Frame, copy: NodeCopy, open: FrameOpener): Point {
  const { node } = copy;
  const { exit } = node;
  if (exit.kind === 'next') return frame.pointOf(exit.target);
  const from = frame.builder.point(frame.branch);
  if (exit.kind === 'choose') {
    for (const target of exit.targets)
      frame.builder.edge(from, frame.pointOf(target), [], { doubt: exit.unread });
  } else if (exit.kind === 'route') {
    copy.unrouted = lowerRouter(frame, exit, from);
  } else if (exit.kind === 'parallel') {
    lowerFork(frame, node, exit, from, open);
  }
  return from;
}

function lowerRouter(frame: Frame, { routes }: Router, start: Point): NodeCopy['unrouted'] {
  const { builder } = frame;
  const conditions: Term[] = [];
  let from = start;
  for (const { when, target } of routes) {
    if (when === undefined) {
      builder.edge(from, frame.pointOf(target));
      return undefined;
    }
    const binder = new Binder(builder, frame.copy.names);
    const condition = binder.bind(when);
    conditions.push(condition);
    builder.edge(from, frame.pointOf(target), [...binder.prelude(), { kind: 'assume', condition }]);
    from = builder.after(from, [
      ...binder.prelude(),
      { kind: 'assume', condition: negation(condition) },
    ]);
    from.atomic = true;
  }
  // It repeats the last test, so that the variables are still known when this edge is judged.
  const steps = conditions.map((condition) => ({
    kind: 'assume' as const,
    condition: negation(condition),
  }));
  const edge = builder.edge(from, builder.point(frame.branch), steps);
  return from.out.includes(edge) ? { edge, conditions } : undefined;
}

/** Where a failed or refused call goes. With no `onError`, the run stops. */
export function errorPoint(frame: Frame, node: WorkflowNode): Point {
  return node.onError ? frame.pointOf(node.onError) : frame.builder.point(frame.branch);
}
