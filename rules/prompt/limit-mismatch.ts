import { toolsInScope } from '../../src/heuristics/prose/actions.js';
import { acts } from '../../src/heuristics/prose/roles.js';
import { termsOf } from '../../src/heuristics/prose/terms.js';
import { Toolbox } from '../../src/heuristics/prose/toolbox.js';
import type { Bound, Choice, Directive } from '../../src/model/directive.js';
import type { Diagnostic } from '../../src/model/finding.js';
import { isJsonArray } from '../../src/model/json.js';
import type { Model } from '../../src/model/model.js';
import { propertiesOf } from '../../src/model/schema.js';
import type { Span } from '../../src/model/span.js';
import type { Binding } from '../../src/model/tool.js';
import type { Rule } from '../rule.js';
import { heldLimit, keywordFor, mayBeChecked } from './held-limit.js';
import { directivesByAgent, oncePerPlace, quoteAll } from './prose.js';

interface Mismatch {
  readonly binding: Binding;
  readonly parameter: string;
  readonly message: string;
  readonly help: string;
  /** Where the limit that is really held to is written, if not in the schema. */
  readonly at?: Span;
}

const SUBJECT_WORDS = 4;

export const rule: Rule = {
  id: 'limit-mismatch',
  severity: 'warning',
  check: ({ model }) => oncePerPlace(mismatchesIn(model)),
};

function* mismatchesIn(model: Model): Iterable<Diagnostic> {
  for (const [agent, directives] of directivesByAgent(model)) {
    let box: Toolbox | undefined;
    for (const directive of directives) {
      const { bounds, choice } = directive;
      const [first] = [
        ...bounds.flatMap((bound) => checkBound(bound, directive, model) ?? []),
        ...(choice ? checkChoice(choice, directive, (box ??= new Toolbox(agent.tools))) : []),
      ];
      if (first) yield diagnose(first, directive);
    }
  }
}

function checkBound(bound: Bound, { force }: Directive, model: Model): Mismatch | undefined {
  const { binding, parameter, side, value, exclusive } = bound;
  const held = heldLimit(bound, model);
  const strictness = side === 'upper' ? ['at most', 'less than'] : ['at least', 'more than'];
  const stated = `${parameter} of ${binding.name} is said to be ${strictness[Number(exclusive)] ?? ''} ${String(value)}`;
  const keyword = `\`${keywordFor(bound)}: ${String(value)}\``;
  if (held === undefined) {
    if (!acts(binding) || mayBeChecked(binding, parameter)) return undefined;
    return {
      binding,
      parameter,
      message: `${stated}, but nothing holds it to that`,
      help: `add ${keyword} to its schema`,
    };
  }
  const slack = side === 'upper' ? held.value - value : value - held.value;
  // A tighter limit keeps a prohibition, but breaks a promise.
  const broken =
    slack > 0 ? !mayBeChecked(binding, parameter) : slack < (exclusive ? -1 : 0) && force === 'may';
  const message = `${stated}, but the limit in its ${held.source} is ${String(held.value)}`;
  return broken
    ? { binding, parameter, message, help: 'use one number in both places', at: held.span }
    : undefined;
}

function checkChoice(choice: Choice, directive: Directive, box: Toolbox): Mismatch[] {
  const nearest = choice.subject.split(/ and |, (?=\w+ \w)/).at(-1) ?? '';
  const subject = termsOf(
    nearest.replace(/\b(?:one of|must|valid|allowed|following)\b/gi, ''),
  ).slice(-SUBJECT_WORDS);
  const { describes, scope, wording } = directive;
  const named = box.named(wording);
  const pointed = named.length > 0 ? named : toolsInScope({ box, scope, describes });
  const tools = pointed.length > 0 ? pointed : box.about(subject).map(({ binding }) => binding);
  return tools.flatMap((binding) =>
    [...propertiesOf(binding.tool.input?.json)].flatMap(([parameter, schema]) => {
      const terms = termsOf(parameter);
      if (terms.length === 0 || !terms.every((term) => subject.includes(term))) return [];
      if (isJsonArray(schema.enum))
        return compare(choice, schema.enum.map(String), binding, parameter) ?? [];
      const open =
        schema.type === 'string' &&
        schema.pattern === undefined &&
        !mayBeChecked(binding, parameter);
      if (!open || !choice.quoted || !acts(binding) || (pointed.length === 0 && tools.length > 1))
        return [];
      const message = `${parameter} of ${binding.name} is said to be one of ${quoteAll(choice.values)}, but its schema takes any text`;
      return { binding, parameter, message, help: 'list the values under `enum` in its schema' };
    }),
  );
}

function compare(
  choice: Choice,
  allowed: readonly string[],
  binding: Binding,
  parameter: string,
): Mismatch | undefined {
  const key = (value: string): string => termsOf(value).join(' ') || value.toLowerCase();
  const [stated, accepted] = [new Set(choice.values.map(key)), new Set(allowed.map(key))];
  const refused = choice.values.filter((value) => !accepted.has(key(value)));
  const extra = allowed.filter((value) => !stated.has(key(value)));
  // With no value in common, the sentence is about something else of the same name.
  if (refused.length === choice.values.length) return undefined;
  const help = 'list the same values in both places';
  if (refused.length > 0)
    return {
      binding,
      parameter,
      help,
      message: `${quoteAll(refused)} is offered for ${parameter} of ${binding.name}, but its schema refuses it`,
    };
  if (extra.length === 0 || !acts(binding)) return undefined;
  return {
    binding,
    parameter,
    help,
    message: `${quoteAll(extra)} is ruled out for ${parameter} of ${binding.name}, but its schema allows it`,
  };
}

function diagnose(
  { binding, parameter, message, help, at }: Mismatch,
  directive: Directive,
): Diagnostic {
  const { input, span } = binding.tool;
  const declared = new Map(Object.entries(input?.propertySpans ?? {})).get(parameter);
  return {
    message,
    span: directive.span,
    label: 'stated here',
    help,
    subject: { agent: directive.agent.name, tool: binding.name, name: parameter },
    confidence: 'medium',
    related: [
      { span: at ?? declared ?? input?.span ?? span, message: `what ${binding.name} accepts` },
    ],
  };
}
