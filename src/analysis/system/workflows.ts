import {
  END,
  titleOf,
  type Action,
  type Target,
  type Workflow,
  type WorkflowNode,
} from '../../model/workflow.js';
import type { Holder } from '../logic/terms.js';
import { ActionLowering } from './actions.js';
import type { NodeCopy, SystemBuilder } from './builder.js';
import { lowerExit } from './exits.js';
import { arrivalAt } from './forks.js';
import type { Frame, WorkflowCopy } from './frames.js';
import type { Branch, Point, Step } from './graph.js';

interface CopyOptions {
  readonly input: Holder;
  readonly branch?: Branch;
  readonly caller?: WorkflowCopy;
}

export function lowerWorkflow(
  builder: SystemBuilder,
  workflow: Workflow,
  { input, branch, caller }: CopyOptions,
): WorkflowCopy {
  const nodes = new Map(workflow.nodes.map((node) => [node.id, node]));
  const results = new Map<string, Holder>();
  const node = (id: string): Holder => {
    const holder = results.get(id) ?? builder.holder(true, resultSchemaOf(nodes.get(id)));
    results.set(id, holder);
    return holder;
  };
  const names = { input, node, offered: offeredIn(workflow) };
  const copy = {
    workflow,
    nodes,
    names,
    start: builder.point(branch),
    end: builder.point(branch),
    caller,
  };
  const frame = openFrame({ builder, copy, branch, end: () => copy.end });
  for (const target of workflow.starts) builder.edge(copy.start, frame.pointOf(target));
  // An edge that could not be read may lead from anywhere to anywhere.
  const [doubt] = workflow.gaps;
  if (doubt) {
    const anywhere = builder.after(copy.start, [], { doubt });
    for (const { id, span, partOf } of workflow.nodes) {
      const point = frame.pointOf({ to: id, span });
      if (partOf === undefined) builder.edge(anywhere, point);
      builder.edge(point, anywhere, [], { doubt });
    }
    builder.edge(anywhere, copy.end);
  }
  return copy;
}

function resultSchemaOf(node: WorkflowNode | undefined): Holder['schema'] {
  if (node === undefined || node.output) return node?.output?.json;
  if (node.action.kind === 'tool') return node.action.binding.tool.output?.json;
  const answersItself = node.action.kind === 'agent' && node.action.agent.handoffs.length === 0;
  return answersItself && node.action.kind === 'agent' ? node.action.agent.output?.json : undefined;
}

function offeredIn({ nodes }: Workflow): string[] {
  const proposers = nodes.flatMap(({ action }) =>
    action.kind === 'propose' ? [action.agent] : [],
  );
  const offered = proposers.flatMap(({ tools }) => tools);
  if (proposers.some(({ gaps }) => gaps.tools.length > 0)) {
    offered.push(
      ...nodes.flatMap(({ action }) => (action.kind === 'dispatch' ? action.tools : [])),
    );
  }
  return [...new Set(offered.map(({ name }) => name))];
}

function openFrame(parts: Omit<Frame, 'pointOf'>): Frame {
  const points = new Map<Target['to'], Point>();
  const frame: Frame = {
    ...parts,
    pointOf(target) {
      let point = points.get(target.to) ?? arrivalAt(frame, target);
      if (point === undefined) {
        const entry = (point = frame.builder.point(frame.branch));
        const node = target.to === END ? undefined : frame.copy.nodes.get(target.to);
        if (node)
          frame.builder.later(() => {
            lowerNode(frame, node, entry);
          });
      }
      points.set(target.to, point);
      return point;
    },
  };
  return frame;
}

function lowerNode(frame: Frame, node: WorkflowNode, entry: Point): void {
  const copy: NodeCopy = {
    workflow: frame.copy.workflow,
    node,
    names: frame.copy.names,
    entered: entry.out,
  };
  frame.builder.copies.push(copy);
  const exit = lowerExit(frame, copy, openFrame);
  const lowering = new ActionLowering(frame, node, entry, exit);
  const { action } = node;
  switch (action.kind) {
    case 'none':
      return lowering.nothing();
    case 'workflow':
      return callWorkflow(frame, lowering, action, { node, entry, exit });
    case 'tool':
      return lowering.tool(action);
    case 'agent':
      return lowering.agent(action);
    case 'propose':
      return lowering.propose(action);
    case 'dispatch':
      return lowering.dispatch(action);
    case 'approval':
      return lowering.approval(action);
    case 'set':
      return lowering.set(action);
    case 'compute':
      return lowering.compute(action);
    case 'iterate':
      return lowering.iterate(action);
    case 'unread':
      return lowering.unread(action);
  }
}

function callWorkflow(
  frame: Frame,
  lowering: ActionLowering,
  { workflow, args }: Extract<Action, { kind: 'workflow' }>,
  {
    node,
    entry,
    exit,
  }: { readonly node: WorkflowNode; readonly entry: Point; readonly exit: Point },
): void {
  const { builder, branch, copy: caller } = frame;
  const answer = lowering.produce([builder.history]);
  const pass = (input: Holder): Step[] => {
    if (args === undefined) return [];
    const whole = input.at([]);
    const reset: Step[] = [
      { kind: 'write', writes: [{ target: whole }] },
      { kind: 'flow', flows: [{ to: whole, from: [] }] },
    ];
    return [...reset, ...lowering.assign(whole, args), { kind: 'void', rewritten: [whole] }];
  };
  const active: WorkflowCopy[] = [];
  for (let outer: WorkflowCopy | undefined = caller; outer; outer = outer.caller) {
    if (outer.workflow === workflow) active.push(outer);
  }
  // One round of a recursion gets a copy of its own. Deeper rounds share that copy, and may return to either caller.
  const shared = active.length > 1 ? active[0] : undefined;
  if (shared) {
    const doubt = {
      span: node.span,
      reason: `${titleOf(node)} calls ${workflow.name} recursively`,
    };
    if (shared.start.branch !== branch) builder.truncated = doubt;
    else {
      builder.edge(entry, shared.start, pass(shared.names.input), {
        shown: lowering.shown(),
        doubt,
      });
      builder.edge(shared.end, exit, answer, { doubt });
    }
    return;
  }
  const input = args ? builder.holder(false, workflow.input?.json) : caller.names.input;
  const callee = lowerWorkflow(builder, workflow, { input, branch, caller });
  builder.edge(entry, callee.start, pass(input), {
    shown: lowering.shown(`${titleOf(node)} starts ${workflow.name}`),
  });
  builder.edge(callee.end, exit, answer);
}
