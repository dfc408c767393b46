import type { Workflow, WorkflowNode, Target } from '../../model/workflow.js';
import type { Variable } from '../logic/terms.js';
import type { SystemBuilder } from './builder.js';
import type { Branch, Fork, Point } from './graph.js';
import type { Names } from './names.js';

/** One copy of a workflow: the entry's, or that of one call of it. */
export interface WorkflowCopy {
  readonly workflow: Workflow;
  readonly nodes: ReadonlyMap<string, WorkflowNode>;
  readonly names: Names;
  readonly start: Point;
  readonly end: Point;
  readonly caller?: WorkflowCopy;
}

/** A workflow's copy, or one parallel branch inside it. Each frame has its own copy of the nodes that it reaches. */
export interface Frame {
  readonly builder: SystemBuilder;
  readonly copy: WorkflowCopy;
  readonly branch?: Branch;
  /** Where `end` leads. */
  readonly end: () => Point;
  /** The first point of what a target names, lowered if it is new. */
  readonly pointOf: (target: Target) => Point;
  /** For a branch: the node that forks it, and the frame that holds that node. */
  readonly forked?: Forked;
}

export interface Forked {
  readonly node: WorkflowNode;
  readonly fork: Fork;
  readonly outer: Frame;
  /** The id of the join, and the variable that says that this branch came to it. */
  readonly join?: { readonly id: Target['to']; readonly arrived: Variable };
}

export type FrameOpener = (parts: Omit<Frame, 'pointOf'>) => Frame;
