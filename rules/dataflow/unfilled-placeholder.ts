import type { Agent } from '../../src/model/agent.js';
import type { Diagnostic } from '../../src/model/finding.js';
import type { Model } from '../../src/model/model.js';
import type { Prompt, Template } from '../../src/model/prompt.js';
import { spanKey } from '../../src/model/span.js';
import { spanInText } from '../../src/model/text.js';
import { nearestName } from '../../src/source/suggest.js';
import type { Rule } from '../rule.js';
import { precedenceIn } from './precedence.js';
import { expressionsIn, isLookedUp, settingsOf, slotsIn, type Slot } from './slots.js';
import { hasUnreadParts, settersIn } from './state.js';

type Fault = Omit<Diagnostic, 'span' | 'subject'> & { readonly slot: Slot };

/** Whether a field of the state is set whenever the agent runs. */
type IsSet = (agent: Agent, field: string) => boolean;

export const rule: Rule = {
  id: 'unfilled-placeholder',
  severity: 'error',
  *check({ model }) {
    const isSet = stateBeforeAgents(model);
    const reported = new Set<string>();
    for (const agent of model.agents) {
      for (const prompt of agent.prompts) {
        const { text, template } = prompt;
        const faults = template
          ? templateFaults(text.value, template, (field) => isSet(agent, field))
          : plainTextFaults(prompt);
        for (const { slot, ...fault } of firstOfEachName(faults)) {
          const span = spanInText(text, slot.start, slot.start + slot.written.length);
          const key = spanKey(span) + slot.name;
          if (!reported.has(key))
            yield { ...fault, span, subject: { agent: agent.name, name: slot.name } };
          reported.add(key);
        }
      }
    }
  },
};

function firstOfEachName(faults: Iterable<Fault>): Iterable<Fault> {
  const firsts = new Map<string, Fault>();
  for (const fault of faults) if (!firsts.has(fault.slot.name)) firsts.set(fault.slot.name, fault);
  return firsts.values();
}

function* plainTextFaults({ text, senderUnseen }: Prompt): Iterable<Fault> {
  const expressions = new Set(expressionsIn(text.value));
  const slots = [...slotsIn(text.value), ...expressions].sort((a, b) => a.start - b.start);
  for (const [slot, setting] of settingsOf(text.value, slots)) {
    const isExpression = expressions.has(slot);
    // A single letter is more often mathematics.
    if (
      isExpression
        ? setting === 'code'
        : setting === 'code' || setting === 'form' || slot.name.length < 2
    )
      continue;
    const fault = {
      slot,
      label: 'nothing fills this in',
      help: `fill it in before the prompt is sent, or put it in backticks if the model is meant to see it`,
      confidence: isExpression || setting === 'alone' ? 'high' : 'medium',
    } as const;
    yield senderUnseen
      ? {
          ...fault,
          message: `${slot.written} reaches the model as written, unless the application fills it in`,
          severity: 'note',
          confidence: 'low',
        }
      : { ...fault, message: `${slot.written} reaches the model unfilled` };
  }
}

/** Sections and loops bind names of their own. */
const BINDS_NAMES = /\{\{ *[#^]|\{%/;

function* templateFaults(
  text: string,
  template: Template,
  isSet: (field: string) => boolean,
): Iterable<Fault> {
  const { syntax, supplied, span } = template;
  if (!supplied || (syntax === 'mustache' && BINDS_NAMES.test(text))) return;
  const given = new Set(supplied);
  const slots = slotsIn(text);
  const used = new Set(slots.filter((slot) => isLookedUp(slot, syntax)).map(({ name }) => name));
  const spare = supplied.filter((name) => !used.has(name));
  const related = span && [{ span, message: 'the values are given here' }];
  for (const slot of slots) {
    const { name, written } = slot;
    if (!isLookedUp(slot, syntax)) {
      if (!given.has(name) || used.has(name)) continue;
      const message = `${written} reaches the model unfilled: it is not a slot in this template's syntax`;
      yield {
        slot,
        message,
        help: `write ${syntax === 'mustache' ? `{{${name}}}` : `{${name}}`}`,
        related,
      };
    } else if (!given.has(name) && !(syntax === 'state' && (name === 'artifact' || isSet(name)))) {
      const nearest = nearestName(name, spare);
      const remedy =
        syntax === 'state'
          ? `set ${name} before this agent runs, or write {${name}?}`
          : `give ${name} a value`;
      const help = nearest ? `${nearest} is supplied and not used: give both one name` : remedy;
      yield { slot, message: `nothing supplies ${written}`, label: 'has no value', help, related };
    }
  }
}

function stateBeforeAgents({ workflows, agents }: Model): IsSet {
  const readsState = agents.some(({ prompts }) =>
    prompts.some(({ template }) => template?.syntax === 'state'),
  );
  const tests = new Map<Agent, ((field: string) => boolean)[]>();
  const setters = new Map(
    (readsState ? workflows : []).map((workflow) => [workflow, settersIn(workflow)]),
  );
  const setAnywhere = new Set([...setters.values()].flatMap((fields) => [...fields.keys()]));
  for (const [workflow, own] of setters) {
    const precedence = precedenceIn(workflow);
    const open = hasUnreadParts(workflow);
    for (const node of workflow.nodes) {
      if (node.action.kind !== 'agent' && node.action.kind !== 'propose') continue;
      const test = (field: string): boolean => {
        const nodes = own.get(field) ?? [];
        if (open || nodes.length === 0) return open || setAnywhere.has(field);
        // Several setters may cover every path between them.
        return (
          nodes.length > 1 ||
          nodes.some((setter) => precedence.precedes(setter, { node, after: false }))
        );
      };
      const known = tests.get(node.action.agent) ?? [];
      known.push(test);
      tests.set(node.action.agent, known);
    }
  }
  return (agent, field) => tests.get(agent)?.every((test) => test(field)) ?? setAnywhere.has(field);
}
