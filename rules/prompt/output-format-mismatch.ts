import {
  fieldsAskedFor,
  otherFormatIn,
  speaksOfAnswer,
} from '../../src/heuristics/prose/answers.js';
import { termsOf } from '../../src/heuristics/prose/terms.js';
import type { Agent } from '../../src/model/agent.js';
import type { Choice, Directive } from '../../src/model/directive.js';
import type { Expression } from '../../src/model/expression.js';
import { partsOf } from '../../src/model/expression.js';
import type { Diagnostic } from '../../src/model/finding.js';
import { isJsonArray, type JsonObject } from '../../src/model/json.js';
import type { Model } from '../../src/model/model.js';
import { propertiesOf, type Schema } from '../../src/model/schema.js';
import type { Span } from '../../src/model/span.js';
import { MultiMap } from '../../src/util/multi-map.js';
import type { Rule } from '../rule.js';
import { directivesByAgent, oncePerPlace, quoteAll } from './prose.js';

/** Something after the model that takes only certain values. */
interface Consumer {
  readonly kind: 'schema' | 'router';
  readonly field?: string;
  readonly values: readonly string[];
  readonly span: Span;
  /** Any other value has somewhere to go. */
  readonly fallback: boolean;
}

interface Mismatch {
  readonly message: string;
  readonly at: Span;
}

export const rule: Rule = {
  id: 'output-format-mismatch',
  severity: 'warning',
  check: ({ model }) => oncePerPlace(mismatchesIn(model)),
};

function* mismatchesIn(model: Model): Iterable<Diagnostic> {
  const routers = routersAfterAgents(model);
  for (const [agent, directives] of directivesByAgent(model)) {
    const { output } = agent;
    const consumers = [...(output ? enumsOf(output) : []), ...(routers.get(agent) ?? [])];
    for (const directive of directives) {
      if (directive.describes) continue;
      const { choice } = directive;
      const mismatch =
        (output && checkShape(directive, output)) ??
        consumers.flatMap((consumer) => (choice && checkValues(choice, consumer)) ?? [])[0];
      if (mismatch) yield diagnose(mismatch, directive);
    }
  }
}

function checkShape(directive: Directive, { json, span, partial }: Schema): Mismatch | undefined {
  const properties = propertiesOf(json);
  if (properties.size === 0 || partial) return undefined;
  const format = otherFormatIn(directive);
  if (format)
    return { message: `an answer ${format}, but its output schema takes a JSON object`, at: span };
  const known = new Set(JSON.stringify(json).match(/(?<=")[\w -]+(?=":)/g));
  const foreign = fieldsAskedFor(directive).filter((field) => !known.has(field));
  if (foreign.length === 0 || json.additionalProperties) return undefined;
  return {
    message: `${quoteAll(foreign)} in the answer, but its output schema has no such field`,
    at: span,
  };
}

function checkValues(
  { subject, values, quoted }: Choice,
  consumer: Consumer,
): Mismatch | undefined {
  const fold = (value: string): string => termsOf(value).join(' ') || value.toLowerCase();
  const accepted = new Set(consumer.values.map(fold));
  const field = termsOf(consumer.field ?? '');
  const namesField = field.length > 0 && field.every((term) => termsOf(subject).includes(term));
  if (!namesField && !speaksOfAnswer(subject)) return undefined;
  if (!values.some((value) => accepted.has(fold(value))) && !(quoted && namesField))
    return undefined;
  // A schema steers the model to its own spelling. A router compares letter for letter.
  const refused = values.filter((value) =>
    consumer.kind === 'schema' ? !accepted.has(fold(value)) : !consumer.values.includes(value),
  );
  const starved = consumer.values.some((value) => !values.includes(value));
  if (refused.length === 0 || (consumer.fallback && !starved)) return undefined;
  const refusal =
    consumer.kind === 'schema'
      ? 'its output schema takes only'
      : 'the router after it tests only for';
  return {
    message: `${quoteAll(refused)}, but ${refusal} ${quoteAll(consumer.values)}`,
    at: consumer.span,
  };
}

function enumsOf({ json, span }: Schema): Consumer[] {
  const fields: [string | undefined, JsonObject][] = [[undefined, json], ...propertiesOf(json)];
  return fields.flatMap(([field, schema]) =>
    isJsonArray(schema.enum)
      ? { kind: 'schema', field, values: schema.enum.map(String), span, fallback: false }
      : [],
  );
}

/** The routers that compare an agent's answer, or one field of it, with nothing but fixed words. */
function routersAfterAgents({ workflows }: Model): Map<Agent, Consumer[]> {
  const routers = new MultiMap<Agent, Consumer>();
  for (const { nodes } of workflows) {
    const agents = new Map(
      nodes.map(({ id, action }) => [id, action.kind === 'agent' ? action.agent : undefined]),
    );
    for (const { exit } of nodes) {
      if (exit.kind !== 'route') continue;
      const tests = exit.routes.flatMap(({ when }) => (when ? testsIn(when) : []));
      const path = tests[0]?.path ?? [];
      const agent = agents.get(path[0] ?? '');
      if (!agent || !tests.every((test) => test?.path.join() === path.join())) continue;
      const values = tests.flatMap((test) => test?.value ?? []);
      const fallback = exit.routes.some(({ when }) => when === undefined);
      const router = {
        kind: 'router',
        field: path.slice(1).at(-1),
        values,
        span: exit.span,
        fallback,
      } as const;
      routers.add(agent, router);
    }
  }
  return routers;
}

/** Each alternative of a condition, as a node's result and the word that it must equal, if it is that simple. */
function testsIn(
  condition: Expression,
): ({ path: readonly string[]; value: string } | undefined)[] {
  if (condition.kind !== 'binary') return [undefined];
  if (condition.operator === '||') return [...testsIn(condition.left), ...testsIn(condition.right)];
  const [, ...sides] = partsOf(condition);
  const result = sides.find((side) => side.kind === 'reference');
  const word = sides.find((side) => side.kind === 'literal')?.value;
  const simple = condition.operator === '==' && sides.length === 2 && result?.root === 'node';
  return [simple && typeof word === 'string' ? { path: result.path, value: word } : undefined];
}

function diagnose({ message, at }: Mismatch, { agent, span }: Directive): Diagnostic {
  return {
    message: `the prompt asks ${agent.name} for ${message}`,
    span,
    label: 'asked for here',
    help: 'ask for what is accepted, or accept what is asked for',
    subject: { agent: agent.name },
    confidence: 'medium',
    related: [{ span: at, message: 'what is accepted' }],
  };
}
