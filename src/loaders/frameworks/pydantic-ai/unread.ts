import { isCallOf, originOf } from '../../../code/origin.js';
import { itemsOf, presentOptionsOf } from '../../../code/read.js';
import { valuesIn } from '../../../code/make.js';
import type { CallValue, Value } from '../../../code/value.js';
import type { Agent } from '../../../model/agent.js';
import type { Kit } from '../../kit/kit.js';
import { option } from '../../kit/options.js';
import { kindOf, PACKAGES, RUN_METHOD } from './dialect.js';
import { methodCalls } from './registrations.js';

export const GRAPH_PACKAGE = 'pydantic_graph';

const DIRECT_REQUESTS = ['', '_sync', '_stream', '_stream_sync'].map(
  (end) => `model_request${end}`,
);

export function isFromSpec(call: CallValue): boolean {
  return (
    isCallOf(call, PACKAGES, 'from_spec', 'from_file') &&
    originOf(call.callee).path.includes('Agent')
  );
}

/** A spec can add prompts, tools and capabilities, and a capability can stop any call. */
export function reportUnreadSpec(kit: Kit, agent: Agent): void {
  const gap = kit.gap(agent.span, `${agent.name} is built from a spec, which is not read`);
  agent.gaps.tools.push(gap);
  agent.gaps.prompt.push(gap);
  for (const { contract } of agent.tools)
    contract.gates.push({ kind: 'unread', ...gap, claimed: false });
}

/** Graphs, and requests that need no agent. */
export function reportUnreadBuilders(kit: Kit): void {
  for (const { span } of kit.code.callsOf([GRAPH_PACKAGE], 'Graph', 'GraphBuilder'))
    kit.gap(
      span,
      'the steps of a pydantic_graph graph are not read; its agents are, each by itself',
    );
  const direct = kit.code.callsOf(PACKAGES, ...DIRECT_REQUESTS);
  for (const { span } of direct.filter((call) => option(call, 'model_request_parameters')))
    kit.gap(
      span,
      'the tools of a direct request to the model, and the loop around it, are not read',
    );
}

function outputFunctions(output: Value | undefined): Value[] {
  return presentOptionsOf(output)
    .flatMap((one) => (one.kind === 'list' ? itemsOf(one).map(({ value }) => value) : [one]))
    .flatMap((one) => (one.kind === 'call' && kindOf(one) === 'ToolOutput' ? valuesIn(one) : [one]))
    .filter(({ kind }) => kind === 'function');
}

/** Other ways for the model to run code than the agent's own tools. */
export function reportUnreadTools(kit: Kit, agent: Agent, source: CallValue): void {
  for (const { span } of outputFunctions(option(source, 'output_type', 'result_type')))
    agent.gaps.tools.push(
      kit.gap(span, `${agent.name} can call this output function, which is not read`),
    );
  for (const run of methodCalls(source, (method) => RUN_METHOD.test(method))) {
    for (const { span } of itemsOf(option(run, 'capabilities')))
      agent.gaps.tools.push(
        kit.gap(span, `a capability that one run gives ${agent.name} is not read`),
      );
  }
  const subclass = kit.code.instances.find(({ base }) => base === source)?.instanceOf;
  if (subclass)
    agent.gaps.tools.push(
      kit.gap(subclass.span, `what this subclass of \`Agent\` adds or overrides is not read`),
    );
  for (const call of methodCalls(source, (method) => method === 'override')) {
    if (option(call, 'tools', 'toolsets'))
      agent.gaps.tools.push(
        kit.gap(call.span, `the tools that override those of ${agent.name} are not read`),
      );
  }
}
