import { topicsOf } from '../../src/heuristics/prose/terms.js';
import type { Agent } from '../../src/model/agent.js';
import { APPROVED, type Fact } from '../../src/model/contract.js';
import type { Directive } from '../../src/model/directive.js';
import type { Diagnostic } from '../../src/model/finding.js';
import type { Binding } from '../../src/model/tool.js';
import { MultiMap } from '../../src/util/multi-map.js';
import type { Rule } from '../rule.js';
import { directivesByAgent, listNames, wholePrompt } from './prose.js';

const CONSENT =
  /\b(?:confirm|approv|consent|permission|authori[sz]|agree|sign-?off|go-ahead)|\bask\b/i;

export const rule: Rule = {
  id: 'unstated-obligation',
  severity: 'note',
  check: ({ model }) =>
    [...directivesByAgent(model)].flatMap(([agent, directives]) => checkAgent(agent, directives)),
};

function checkAgent(agent: Agent, directives: readonly Directive[]): Diagnostic[] {
  const prompt = wholePrompt(agent);
  const span = agent.prompts[0]?.text.span;
  if (prompt === undefined || span === undefined) return [];
  const said = new Set(topicsOf(prompt));
  const guards = directives.flatMap(({ guard }) => guard ?? []);
  const consents = CONSENT.test(prompt) || guards.some(({ kind }) => kind === 'confirmation');
  const pointedTo = new Set(guards.flatMap((guard) => ('evidence' in guard ? guard.evidence : [])));
  const sources = sourcesByFact(agent);
  const unstated = new Map<string, { fact: Fact; tools: Binding[] }>();
  for (const binding of agent.tools) {
    const description = binding.tool.description?.value ?? '';
    const own = new Set(topicsOf(binding.name));
    const described = new Set(topicsOf(description));
    const mentions = (name: string): boolean => {
      const topics = topicsOf(name);
      const telling = topics.filter((topic) => !own.has(topic));
      return (telling.length > 0 ? telling : topics).some(
        (topic) => said.has(topic) || described.has(topic),
      );
    };
    const isStated = ({ name }: Fact): boolean => {
      if (name === APPROVED) return consents || CONSENT.test(description);
      const tools = sources.get(name) ?? [];
      // What the agent has no tool for is not its job, so its prompt need not speak of it.
      return (
        tools.length === 0 ||
        mentions(name) ||
        tools.some((tool) => pointedTo.has(tool) || prompt.includes(tool.name))
      );
    };
    for (const fact of demandedOf(binding).filter((each) => !isStated(each))) {
      const group = unstated.get(fact.name) ?? { fact, tools: [] };
      group.tools.push(binding);
      unstated.set(fact.name, group);
    }
  }
  return [...unstated.values()].map(({ fact, tools }) => {
    const evidence = listNames(sources.get(fact.name) ?? []);
    const approval = fact.name === APPROVED;
    return {
      message: `the prompt of ${agent.name} never mentions ${approval ? 'confirmation' : fact.name}, which is demanded for ${listNames(tools)}`,
      span,
      help: `tell the model to ${approval ? 'get confirmation' : `call ${evidence}`} before ${listNames(tools)}`,
      subject: { agent: agent.name, tool: tools[0]?.name, fact: fact.name },
      confidence: 'medium',
      related: [{ span: fact.span, message: 'demanded here' }],
    };
  });
}

/** The facts that the model has to see to. An approval that the runtime asks for is not one. */
function demandedOf({ contract: { requires, gates } }: Binding): Fact[] {
  const handled = new Set(
    gates.flatMap((gate) =>
      gate.kind === 'approval' ? APPROVED : gate.kind === 'check' ? gate.fact.name : [],
    ),
  );
  return [
    ...requires.filter(({ origin }) => origin === 'policy').map(({ fact }) => fact),
    ...gates.flatMap((gate) => (gate.kind === 'fact' ? gate.fact : [])),
  ].filter(({ name }) => !handled.has(name));
}

function sourcesByFact(agent: Agent): Map<string, Binding[]> {
  const sources = new MultiMap<string, Binding>();
  for (const binding of agent.tools)
    for (const { fact } of binding.contract.establishes) sources.add(fact.name, binding);
  return sources;
}
