import { nothing } from '../../../code/make.js';
import { receiverOf } from '../../../code/origin.js';
import { booleanOf, stringOf } from '../../../code/read.js';
import type { CallValue, Value } from '../../../code/value.js';
import type { Agent } from '../../../model/agent.js';
import { spanKey, type Span } from '../../../model/span.js';
import { createBinding, type Tool } from '../../../model/tool.js';
import type { Action, Arguments, Workflow } from '../../../model/workflow.js';
import { MultiMap } from '../../../util/multi-map.js';
import { linkNestedRuns } from '../../kit/delegation.js';
import { reportDirectCalls } from '../../kit/direct-calls.js';
import { entriesOf } from '../../kit/entries.js';
import { oncePerValue } from '../../kit/fingerprint.js';
import type { Kit } from '../../kit/kit.js';
import { option, optionSlot } from '../../kit/options.js';
import { declareAgent, fillAgent } from './agents.js';
import type { ChainWorld } from './chain.js';
import { applyApproval, applyHooks } from './gates.js';
import { PACKAGES } from './packages.js';
import { Registry } from './registry.js';
import { assumeRunsInView, isRun, type Setting } from './settings.js';
import { isOwnTool, readTool, sanitise } from './tools.js';
import { describeApprovals } from './resume.js';
import { bindWorkflow, declareWorkflow, fillWorkflow, workflowIn } from './workflows.js';

/** The project's agents and workflows, which refer to each other. Each is read when it is first asked for. */
export class Project implements ChainWorld {
  readonly registry: Registry;
  readonly tools: readonly CallValue[];
  private readonly settings: Setting[] = [];
  /** The calls that run each agent, by the place of its construction. */
  private readonly runs = new MultiMap<string, CallValue>();
  private readonly readAgent = oncePerValue(
    (call: CallValue) => declareAgent(this.kit, call),
    (agent, call) => {
      const setting = { kit: this.kit, call, agent, runs: this.runs.get(spanKey(call.span)) ?? [] };
      this.settings.push(setting);
      fillAgent(setting);
      if (this.registry.serves(call)) assumeRunsInView(setting);
      this.link(setting);
    },
  );
  private readonly readWorkflow = oncePerValue(
    (call: CallValue) => declareWorkflow(this.kit, call),
    (workflow, call) => {
      fillWorkflow(this, workflow, call);
    },
  );

  constructor(readonly kit: Kit) {
    this.registry = new Registry(kit);
    this.tools = kit.code.callsOf(PACKAGES, 'createTool');
    for (const run of kit.code.calls.filter(isRun)) {
      const made = this.registry.agentIn(receiverOf(run));
      if (made) this.runs.add(spanKey(made.span), run);
    }
  }

  agentOf(value: Value | undefined): Agent | undefined {
    const call = this.registry.agentIn(value);
    return call && this.readAgent(call);
  }

  workflowOf(value: Value | undefined): Workflow | undefined {
    const call = workflowIn(this.registry.resolve(value));
    return call && this.readWorkflow(call);
  }

  toolCall(
    value: Value | undefined,
    span: Span,
    args: (tool: Tool) => Arguments,
  ): Action | undefined {
    const tool = value && isOwnTool(value) ? this.toolOf(value) : undefined;
    if (!value || !tool) return undefined;
    if (requiresApproval(value)) {
      this.kit.model.traps.push({
        kind: 'ineffective',
        span,
        cause: `a workflow runs ${tool.name} without asking, because only an agent applies \`requireApproval\``,
        remedy: 'put a step before it that does `return suspend(...)` and goes on only after a yes',
        subject: { tool: tool.name },
      });
    }
    return { kind: 'tool', binding: createBinding(tool, { span }), args: args(tool) };
  }

  /** A tool outside any agent goes by the name that an agent gives it, or else by its `id`. */
  toolOf(value: Value): Tool | undefined {
    const name = stringOf(option(value, 'id'));
    const held = [...this.kit.tools.values()].find(
      ({ span }) => spanKey(span) === spanKey(value.span),
    );
    return held ?? (name === undefined ? undefined : readTool(this.kit, value, name));
  }

  /** What can be judged only when every agent has been read. */
  finish(): void {
    const { kit } = this;
    const gated = this.tools.filter(requiresApproval).flatMap((definition) => {
      const name = this.toolOf(definition)?.name;
      return name === undefined ? [] : { name, definition, run: option(definition, 'execute') };
    });
    for (const { agent } of this.settings) {
      linkNestedRuns(kit, agent, (call) =>
        isRun(call) ? [this.agentOf(receiverOf(call)) ?? []].flat() : [],
      );
      reportDirectCalls(kit, agent, gated);
    }
    describeApprovals(kit, this.settings, (value) => this.agentOf(value));
  }

  private link(setting: Setting): void {
    const { kit, call, agent } = setting;
    const [agents, workflows] = [
      entriesOf(kit, optionSlot(call, 'agents')),
      entriesOf(kit, optionSlot(call, 'workflows')),
    ];
    const unread = [...agents.unread, ...workflows.unread];
    for (const entry of agents.entries) {
      const target = this.agentOf(entry.value);
      const toolName = sanitise(`agent-${entry.key ?? ''}`);
      if (target)
        agent.delegates.push({
          name: entry.key ?? target.name,
          span: entry.span,
          agent: target,
          toolName,
        });
      else unread.push(entry);
    }
    for (const entry of workflows.entries) {
      const workflow = this.workflowOf(entry.value);
      if (!workflow) unread.push(entry);
      if (!workflow) continue;
      const binding = bindWorkflow(
        kit,
        workflow,
        sanitise(`workflow-${entry.key ?? ''}`),
        entry.span,
      );
      applyApproval(setting, binding, { value: nothing(entry.span) });
      applyHooks(setting, binding);
      agent.tools.push(binding);
    }
    agent.gaps.tools.push(
      ...unread.map(({ value, span }) => kit.unread('a sub-agent or workflow', value, span)),
    );
  }
}

function requiresApproval(tool: Value): boolean {
  const flag = isOwnTool(tool) ? option(tool, 'requireApproval') : undefined;
  return flag !== undefined && booleanOf(flag) !== false;
}
