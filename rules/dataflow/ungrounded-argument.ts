import type { Run } from '../../src/analysis/analysis.js';
import { admitsMore, typesOf, valuesOf } from '../../src/heuristics/schemas/fit.js';
import { spanInSchema, subschemasOf } from '../../src/heuristics/schemas/walk.js';
import { hasAny, nounsOf, splitWords } from '../../src/heuristics/words.js';
import { changesState } from '../../src/model/effect.js';
import type { JsonObject } from '../../src/model/json.js';
import { propertiesOf, requiredOf, type Schema } from '../../src/model/schema.js';
import type { Binding } from '../../src/model/tool.js';
import { wordSet } from '../../src/util/vocabulary.js';
import type { Rule } from '../rule.js';
import { inWords } from '../wording.js';
import { slotsIn } from './slots.js';

const IDENTIFIER = wordSet('guid id uuid');
/** People know these identifiers, and give them when asked. */
const QUOTED_BY_PEOPLE = wordSet(`
  account booking case claim confirmation customer employee flight invoice issue member order
  patient policy product project reservation student tax ticket tracking user`);
/** A result about one of these holds the identifiers of many other things. */
const HOLDS_RECORDS = wordSet(`
  account booking context customer data database db detail file history info information order
  profile record reservation sql user`);
/** A text field of one of these names is the whole result, serialised. */
const WRAPPERS = wordSet('body content data output response result text value');
const CREATING = wordSet('create define make new provision register');
const LINKING = wordSet('for from in on to');
const NAMING = wordSet('guid id identifier number reference uuid');
const ASKING = wordSet('ask collect obtain');
/** A parameter's description that says where its value comes from. */
const NAMES_A_SOURCE =
  /\b(?:ask|choose|from the|generated?|given|new|provided?|supplied|user's)\b/i;

export const rule: Rule = {
  id: 'ungrounded-argument',
  severity: 'warning',
  pedantic: true,
  runsWithPolicy: true,
  *check({ model, analysis }) {
    // Whoever delegates writes the request, and may know more than was seen.
    const delegates = new Set(
      model.agents.flatMap((agent) => agent.delegates.flatMap((link) => link.agent ?? [])),
    );
    const reported = new Set<string>();
    for (const run of analysis.runs) {
      const sources = run.open ? undefined : sourcesIn(run);
      if (!sources) continue;
      for (const { binding, agent, node } of run.sites) {
        const { tool, name, impact } = binding;
        const { input } = tool;
        if (node?.action.kind === 'tool' || !changesState(impact.effect) || !input) continue;
        if (reported.has(tool.id) || (agent && delegates.has(agent))) continue;
        const missing = identifiersOf(input)
          .filter(({ entity }) => !creates(name, entity) && !sources.supply(entity, binding))
          .map(({ parameter }) => parameter);
        if (missing.length === 0) continue;
        reported.add(tool.id);
        const needed = inWords(missing);
        yield {
          message: `${name} needs ${needed}, which no input, prompt or reachable tool supplies`,
          span: binding.span,
          label: `the model can only make ${needed} up`,
          help: `give the agent a tool that returns ${needed}, or say in the prompt where it comes from`,
          subject: { agent: agent?.name, tool: name, name: missing[0] },
          confidence: 'medium',
          related: missing.map((parameter) => ({
            span: spanInSchema(input, ['properties', parameter]),
            message: 'required here',
          })),
        };
      }
    }
  },
};

/** Whoever creates a thing may choose its identifier. In `add_note_to_ticket`, that is only the note. */
function creates(name: string, entity: string): boolean {
  const [verb = '', ...rest] = nounsOf(name);
  return CREATING.has(verb) && rest.at(-1) === entity && !hasAny(splitWords(name), LINKING);
}

/** The required parameters such as `payment_id`, each with the word for what it identifies. */
function identifiersOf({ json }: Schema): { parameter: string; entity: string }[] {
  const properties = propertiesOf(json);
  return requiredOf(json).flatMap((parameter) => {
    const [last = '', entity] = nounsOf(parameter).reverse();
    const schema = properties.get(parameter) ?? {};
    const explained =
      typeof schema.description === 'string' && NAMES_A_SOURCE.test(schema.description);
    const given = explained || valuesOf(schema) !== undefined || schema.default !== undefined;
    return IDENTIFIER.has(last) && entity !== undefined && !given ? { parameter, entity } : [];
  });
}

interface Sources {
  supply(entity: string, needer: Binding): boolean;
}

/** Where a run's identifiers can come from. Nothing, if some source could hold any at all. */
function sourcesIn({ entry, agents, sites }: Run): Sources | undefined {
  const prompts = agents.flatMap((agent) => agent.prompts);
  const bindings = [...new Set(sites.map(({ binding }) => binding))];
  const input = entry.workflow?.input;
  const unread =
    agents.some(({ gaps }) => gaps.prompt.length > 0) ||
    prompts.some(({ text }) => text.holes.length > 0 || slotsIn(text.value).length > 0) ||
    (entry.workflow !== undefined && (!input || input.partial === true));
  if (unread || bindings.some(returnsAnything)) return undefined;
  const said = prompts.flatMap(({ text }) => nounsOf(text.value));
  // "the payment id", or "ask which payment".
  const prompted = said.filter(
    (_, index) =>
      hasAny(said.slice(index + 1, index + 3), NAMING) ||
      hasAny(said.slice(Math.max(0, index - 6), index), ASKING),
  );
  const known = new Set([...prompted, ...fieldWords(input?.json)]);
  const hearsPeople = !input || [...propertiesOf(input.json)].some(isFreeText);
  const returners = new Map<string, Binding[]>();
  for (const binding of bindings) {
    for (const word of new Set(returnedBy(binding))) {
      // Two are enough to know that one is not the tool in need.
      returners.set(word, [binding, ...(returners.get(word) ?? []).slice(0, 1)]);
    }
  }
  return {
    supply: (entity, needer) =>
      known.has(entity) ||
      (hearsPeople && QUOTED_BY_PEOPLE.has(entity)) ||
      (returners.get(entity) ?? []).some(({ tool }) => tool !== needer.tool),
  };
}

function isFreeText([name, schema]: [string, JsonObject]): boolean {
  const named = IDENTIFIER.has(nounsOf(name).at(-1) ?? '') || name === 'email';
  return (
    !named && !valuesOf(schema) && schema.format === undefined && typesOf(schema).includes('string')
  );
}

function fieldWords(schema: JsonObject | undefined): string[] {
  return subschemasOf(schema ?? {}).flatMap(({ json }) =>
    [...propertiesOf(json).keys()].flatMap(nounsOf),
  );
}

/** Whether the output schema lists all that the result holds, with no part that is a bag of anything. */
function hasKnownResult({ tool: { output } }: Binding): boolean {
  if (!output || output.partial || propertiesOf(output.json).size === 0) return false;
  return subschemasOf(output.json).every(({ json, path }) => {
    const types = typesOf(json);
    if (types.includes('object')) return !admitsMore(json);
    return types.includes('array') ? json.items !== undefined : !WRAPPERS.has(path.at(-1) ?? '');
  });
}

function returnsAnything(binding: Binding): boolean {
  const { effect, returns } = binding.impact;
  if (hasKnownResult(binding)) return false;
  if (effect === 'exec' || effect === 'unknown' || returns.includes('private')) return true;
  return effect === 'read' && hasAny(nounsOf(binding.name), HOLDS_RECORDS);
}

/** The things whose identifiers a tool's result may hold. */
function returnedBy(binding: Binding): string[] {
  const { tool, name, impact } = binding;
  if (hasKnownResult(binding)) {
    const fields = fieldWords(tool.output?.json);
    const hasOwnId = subschemasOf(tool.output?.json ?? {}).some(({ json }) =>
      propertiesOf(json).has('id'),
    );
    return hasOwnId ? [...fields, ...nounsOf(name)] : fields;
  }
  const about = [...nounsOf(name), ...nounsOf(tool.description?.value ?? '')];
  if (impact.effect === 'read') return [...about, ...fieldWords(tool.input?.json)];
  // A change that itself needs the identifier is not where it first comes from.
  const needed = new Set(tool.input ? identifiersOf(tool.input).map(({ entity }) => entity) : []);
  return about.filter((word) => !needed.has(word));
}
