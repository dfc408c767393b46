import { APPROVED, type Fact, type Gate } from '../../model/contract.js';
import type { Precondition } from '../../model/directive.js';
import { partsOf, type Expression } from '../../model/expression.js';
import type { Binding } from '../../model/tool.js';
import type { Workflow } from '../../model/workflow.js';
import type { Invariant } from '../../model/invariant.js';
import { selects } from '../../policy/selectors.js';
import { splitWords } from '../words.js';
import { topicsOf } from './terms.js';

const CONFIRMATION = ['confirm', 'approve', 'consent', 'permission', 'agreed'];
const IDENTITY = [
  'authenticate',
  'identify',
  'user',
  'log',
  'sign',
  'unauthorized',
  'unauthenticated',
];
const REPEAT =
  /\b(?:already|once|duplicate|count|status|exists?|\w+(?:ded|led|ged|fied)|sent|paid)\b/;

/** By fact name, the names of the tools that the policy or code has establish it. */
export type Establishers = ReadonlyMap<string, readonly string[]>;

/** Tells whether a fact, gate or branch is plausibly about the same thing as a sentence's condition. */
export class Likeness {
  private readonly terms: ReadonlySet<string>;
  private readonly evidence: ReadonlySet<string>;
  private readonly identity: boolean;

  constructor(
    precondition: Precondition,
    private readonly establishers: Establishers,
  ) {
    this.identity = precondition.kind === 'identity';
    if (precondition.kind === 'confirmation') {
      this.terms = new Set(CONFIRMATION);
      this.evidence = new Set();
      return;
    }
    const names = precondition.evidence.map(({ name }) => name);
    const stated = topicsOf([precondition.phrase, ...names].join(' '));
    this.terms = new Set(this.identity ? IDENTITY : stated.filter((term) => term !== 'user'));
    this.evidence = new Set(names);
  }

  fact({ name }: Fact): boolean {
    const sources = this.establishers.get(name) ?? [];
    return this.words(name) || sources.some((source) => this.evidence.has(source));
  }

  gate(gate: Gate): boolean {
    switch (gate.kind) {
      case 'fact':
      case 'check':
        return this.fact(gate.fact);
      case 'condition':
        return this.words(wordsOf(gate.condition));
      case 'other':
        return this.words(gate.description);
      default:
        return false;
    }
  }

  /** Whether a workflow's routers test any of its terms. */
  branch(tested: ReadonlySet<string>): boolean {
    return [...this.terms].some((term) => tested.has(term));
  }

  words(text: string): boolean {
    const verified = this.identity && /verif/i.test(text);
    return verified || topicsOf(text).some((term) => this.terms.has(term));
  }
}

/** The policy has its own word on this, so that the sentence adds nothing. */
export function isDeclared(
  { contract }: Binding,
  precondition: Precondition,
  like: Likeness,
): boolean {
  const declared = contract.requires.filter(({ origin }) => origin === 'policy');
  if (precondition.kind === 'confirmation')
    return contract.unattended !== undefined || declared.some(({ fact }) => like.fact(fact));
  return (
    declared.some(({ fact }) => fact.name !== APPROVED && like.fact(fact)) ||
    (precondition.kind === 'condition' &&
      contract.where.some(({ value }) => like.words(wordsOf(value))))
  );
}

/** The terms that a workflow's routers test. */
export function testedIn(workflow: Workflow): Set<string> {
  const conditions = workflow.nodes.flatMap(({ exit }) =>
    exit.kind === 'route' ? exit.routes.flatMap(({ when }) => when ?? []) : [],
  );
  return new Set(conditions.flatMap((condition) => topicsOf(wordsOf(condition))));
}

function wordsOf(expression: Expression): string {
  return partsOf(expression)
    .flatMap((part) => {
      if (part.kind === 'reference') return part.path;
      if (part.kind === 'fact') return part.name;
      return part.kind === 'literal' && typeof part.value === 'string' ? part.value : [];
    })
    .join(' ');
}

/** The policy limits how often the tool runs, or its code looks at what has been done already. */
export function isCounted(binding: Binding, declared: readonly Invariant[]): boolean {
  const { requires, gates } = binding.contract;
  const checked = gates.some((gate) => REPEAT.test(splitWords(describe(gate)).join(' ')));
  return (
    checked ||
    requires.some(({ consumes }) => consumes) ||
    declared.some(
      (invariant) =>
        (invariant.form === 'count' ||
          invariant.form === 'never' ||
          invariant.form === 'never-after') &&
        selects(invariant.tools, binding.name, binding.impact.effect),
    )
  );
}

function describe(gate: Gate): string {
  if (gate.kind === 'other') return gate.description;
  if (gate.kind === 'condition') return wordsOf(gate.condition);
  return 'fact' in gate ? gate.fact.name : '';
}
