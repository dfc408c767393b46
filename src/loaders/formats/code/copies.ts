// A factory that several callers reach is evaluated once for each, which makes copies of what it builds.
import type { Agent, AgentLink } from '../../../model/agent.js';
import type { Model } from '../../../model/model.js';
import type { Prompt } from '../../../model/prompt.js';
import { gapKey, spanKey } from '../../../model/span.js';
import type { Binding } from '../../../model/tool.js';
import type { Workflow } from '../../../model/workflow.js';

/** Copies past this many are taken to do what the first ones do. */
const MAX_BEHAVIOURS = 4;

/** Gives, for each thing, the first that has the same key. Keys may mention the answers, so they are refined until they hold. */
function firstOfEach<T>(
  things: readonly T[],
  keyOf: (thing: T, idOf: (other: T) => number) => string,
): Map<T, T> {
  let ids = new Map<T, number>();
  for (let count = 0; ;) {
    const [previous, numbers] = [ids, new Map<string, number>()];
    const idOf = (thing: T): number => previous.get(thing) ?? 0;
    const numbered = things.map((thing, index) => {
      const key = `${String(idOf(thing))} ${keyOf(thing, idOf)}`;
      if (!numbers.has(key)) numbers.set(key, index);
      return [thing, numbers.get(key) ?? index] as const;
    });
    ids = new Map(numbered);
    if (numbers.size === count || numbers.size === things.length)
      return new Map(numbered.map(([thing, index]) => [thing, things[index] ?? thing]));
    count = numbers.size;
  }
}

/** As JSON, in which each of the model's tools, agents and workflows is only a number. */
function writer(model: Model): (value: unknown, idOf: (workflow: Workflow) => number) => string {
  const ids = new Map<unknown, number>(
    [...model.tools, ...model.agents].map((one, at) => [one, at]),
  );
  const workflows = new Map<unknown, Workflow>(model.workflows.map((one) => [one, one]));
  return (value, idOf) =>
    JSON.stringify(value, (key, part: unknown) => {
      // Their gates sum them up.
      if (key === 'behaviours') return undefined;
      const workflow = workflows.get(part);
      return workflow ? idOf(workflow) : (ids.get(part) ?? part);
    });
}

function linksOf({ handoffs, delegates }: Agent): AgentLink[] {
  return [...handoffs, ...delegates];
}

function actionsOf({ workflows }: Model): Workflow['nodes'][number]['action'][] {
  return workflows.flatMap(({ nodes }) => nodes.map(({ action }) => action));
}

/** Whether all of its words are written where those of the others are. */
function isCoveredBy({ text }: Prompt, others: readonly Prompt[]): boolean {
  const places = new Set(others.flatMap((one) => one.text.pieces.map(({ span }) => spanKey(span))));
  return text.pieces.every(
    ({ span, offset }) =>
      places.has(spanKey(span)) || text.holes.some((hole) => hole.offset === offset),
  );
}

function absorb(kept: Agent, copy: Agent): void {
  for (const [index, binding] of kept.tools.entries()) {
    const [own = [], more = []] = [binding.behaviours, copy.tools[index]?.behaviours];
    if (more.length > 0 && own.length < MAX_BEHAVIOURS) binding.behaviours = [...own, ...more];
  }
  kept.prompts.push(...copy.prompts.filter((prompt) => !isCoveredBy(prompt, kept.prompts)));
  for (const part of ['tools', 'handoffs', 'prompt'] as const) {
    const known = new Set(kept.gaps[part].map(gapKey));
    kept.gaps[part].push(...copy.gaps[part].filter((gap) => !known.has(gapKey(gap))));
  }
}

function mergeAgents(model: Model): void {
  const write = writer(model);
  const inNodes = new Set(actionsOf(model).flatMap((one) => ('agent' in one ? [one.agent] : [])));
  const reached = new Set([...inNodes, ...model.agents.flatMap(linksOf).map(({ agent }) => agent)]);
  const firsts = firstOfEach(model.agents, (agent, idOf) => {
    const { name, span, tools, denied, limit, inputLabels, startsEveryTurn } = agent;
    const { prompts, handoffs, delegates, output, provider } = agent;
    const held = tools.map((binding) => ({ ...binding, span: undefined, approvalEdit: undefined }));
    const same = [name, span, held, denied, limit, inputLabels, startsEveryTurn];
    const links = [handoffs, delegates].map((list) =>
      list.map((link) => [link.name, link.toolName, link.agent && idOf(link.agent)]),
    );
    // In a workflow, what fills a prompt's holes is a flow of data.
    const fills =
      inNodes.has(agent) && prompts.map(({ text }) => text.holes.map((hole) => hole.source));
    const templates = [...new Set(prompts.flatMap(({ template }) => template?.supplied ?? []))];
    // A provider matters only for the schemas that it must accept.
    const judge = tools.length > 0 || output ? provider : undefined;
    return write([same, links, fills, templates, output?.json, judge], () => 0);
  });
  const keptFor = (agent: Agent): Agent => firsts.get(agent) ?? agent;
  const bindings = new Map<Binding, Binding | undefined>();
  for (const [copy, kept] of firsts) {
    if (copy === kept) continue;
    absorb(kept, copy);
    kept.entry ||= copy.entry || reached.has(kept) !== reached.has(copy);
    copy.tools.forEach((binding, index) => bindings.set(binding, kept.tools[index]));
  }
  model.agents = [...new Set(firsts.values())];
  const relink = (link: AgentLink): AgentLink =>
    link.agent ? { ...link, agent: keptFor(link.agent) } : link;
  for (const agent of model.agents) {
    agent.handoffs = agent.handoffs.map(relink);
    agent.delegates = agent.delegates.map(relink);
  }
  for (const node of model.workflows.flatMap(({ nodes }) => nodes))
    if ('agent' in node.action) node.action = { ...node.action, agent: keptFor(node.action.agent) };
  model.traps = model.traps.map((trap) =>
    trap.exposes ? { ...trap, exposes: trap.exposes.map((one) => bindings.get(one) ?? one) } : trap,
  );
}

function mergeWorkflows(model: Model): void {
  const write = writer(model);
  const called = new Set(actionsOf(model).map((one) => one.kind === 'workflow' && one.workflow));
  const firsts = firstOfEach(model.workflows, (workflow, idOf) =>
    write([{ ...workflow }, called.has(workflow)], idOf),
  );
  model.workflows = [...new Set(firsts.values())];
  for (const node of model.workflows.flatMap(({ nodes }) => nodes)) {
    const { action } = node;
    if (action.kind === 'workflow')
      node.action = { ...action, workflow: firsts.get(action.workflow) ?? action.workflow };
  }
}

function repeatsPlace(things: readonly (Agent | Workflow)[]): boolean {
  return new Set(things.map(({ span, name }) => spanKey(span) + name)).size < things.length;
}

/** Constructions at one place are one agent if they have the same name, tools, gates, links and limit. So with workflows. */
export function mergeCopies(model: Model): void {
  if (repeatsPlace(model.agents)) mergeAgents(model);
  if (repeatsPlace(model.workflows)) mergeWorkflows(model);
}
