import type { Located } from '../../model/span.js';
import { createWorkflow, type Action, type Workflow } from '../../model/workflow.js';
import type { ActionEntry, WorkflowEntry } from '../../policy/policy.js';
import { isGlob } from '../../policy/selectors.js';
import { didYouMean } from '../../source/suggest.js';
import type { Context } from './context.js';
import { WORKFLOW_REMEDIES } from './remedies.js';
import type { ToolNames } from './tool-names.js';

function declare(entry: WorkflowEntry): Workflow {
  return createWorkflow({
    name: entry.name,
    span: entry.span,
    starts: [entry.start],
    input: entry.input,
    inputLabels: [...entry.inputLabels],
    conversation: entry.conversation,
    entry: entry.entry,
    needsExits: true,
    limit: { kind: 'none' },
    remedies: WORKFLOW_REMEDIES,
  });
}

/** Declares the policy's workflows. */
export function addWorkflows({ policy, model, problems }: Context, names: ToolNames): void {
  const declared = policy.workflows.map((entry) => ({ entry, workflow: declare(entry) }));
  for (const { workflow } of declared) model.workflows.push(workflow);
  const agents = new Map(model.agents.map((agent) => [agent.name, agent]));
  const workflows = new Map(model.workflows.map((workflow) => [workflow.name, workflow]));

  const find = <T>(
    what: string,
    { value, span }: Located<string>,
    all: Map<string, T>,
  ): T | undefined =>
    all.get(value) ??
    problems.add(span, `No ${what} is called "${value}".${didYouMean(value, all.keys())}`);

  const actionOf = (action: ActionEntry): Action | undefined => {
    switch (action.kind) {
      case 'tool': {
        const { name, args = {} } = action;
        if (isGlob(name.value)) return problems.add(name.span, 'A node calls one tool, by name.');
        const [binding] = names.bind(name);
        return binding && { kind: 'tool', binding, args };
      }
      case 'agent': {
        const agent = find('agent', action.name, agents);
        return agent && { kind: 'agent', agent, args: action.args };
      }
      case 'workflow': {
        const workflow = find('workflow', action.name, workflows);
        return workflow && { kind: 'workflow', workflow, args: action.args };
      }
      case 'approval':
        return { ...action, tools: action.tools.flatMap((name) => names.expand(name)) };
      default:
        return action;
    }
  };

  // An approval may come before the node that declares its tool.
  for (const { action } of policy.workflows.flatMap(({ nodes }) => nodes)) {
    if (action.kind === 'tool') names.declare(action.name.value);
  }
  for (const { entry, workflow } of declared) {
    workflow.nodes = entry.nodes.map((node) => ({
      ...node,
      action: actionOf(node.action) ?? { kind: 'none' },
    }));
  }
}
