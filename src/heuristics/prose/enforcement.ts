import { APPROVED, type Fact, type Gate } from '../../model/contract.js';
import type { Precondition } from '../../model/directive.js';
import { partsOf, type Expression } from '../../model/expression.js';
import type { Binding } from '../../model/tool.js';
import type { Workflow } from '../../model/workflow.js';
import type { Invariant } from '../../model/invariant.js';
import { selects } from '../../policy/selectors.js';
import { wordSet } from '../../util/vocabulary.js';
import { hasAny, splitWords } from '../words.js';
import { topicsOf } from './terms.js';

const CONFIRMATION = ['confirm', 'approve', 'consent', 'permission', 'agreed'];
const IDENTITY = ['authenticate', 'identify', 'log', 'sign', 'unauthorized', 'unauthenticated'];
/** Beside the thing that a condition is about, these may stand for whatever it says of that thing. */
const VERDICT =
  /\b(?:status|state|stage|ok|ready|valid\w*|verif\w+|check\w*|eligib\w+|allowed|done|complete\w*|can|guard\w*)\b/;
const SIGNED_IN = wordSet('user known found current present');
const COPULA = /\b(?:is|are|was|were|has|have|must)\b/i;
const REPEAT =
  /\b(?:already|once|duplicate|count|status|exists?|\w+(?:ded|led|ged|fied)|sent|paid)\b/;

/** By fact name, the names of the tools that the policy or code has establish it. */
export type Establishers = ReadonlyMap<string, readonly string[]>;

/** Tells whether a fact, gate or branch is plausibly about the same thing as a sentence's condition. */
export class Likeness {
  /** What the condition says: "received", in "the return has been received". */
  private readonly terms: ReadonlySet<string>;
  /** What it says that of. Many unrelated checks are about the same thing. */
  private readonly subjects: ReadonlySet<string> = new Set();
  private readonly evidence: ReadonlySet<string> = new Set();
  private readonly identity: boolean;
  /** "Verify" is too common to be a term, but a check of "verified" answers a demand for verification. */
  private readonly verifies: boolean = false;

  constructor(
    precondition: Precondition,
    private readonly establishers: Establishers,
    /** The name that `init` gives the condition's fact. */
    private readonly factName = APPROVED,
  ) {
    this.identity = precondition.kind === 'identity';
    if (precondition.kind === 'confirmation') {
      this.terms = new Set(CONFIRMATION);
      return;
    }
    const { kind, phrase, evidence } = precondition;
    this.verifies = this.identity || /\bverification\b/i.test(phrase);
    const names = evidence.map(({ name }) => name);
    const stated = topicsOf([phrase, ...names].join(' ')).filter((term) => term !== 'user');
    const said =
      kind === 'condition' ? topicsOf(phrase.slice(Math.max(0, phrase.search(COPULA)))) : [];
    this.terms = new Set(
      this.identity ? IDENTITY : stated.filter((term) => said.length === 0 || said.includes(term)),
    );
    this.subjects = new Set(this.identity ? ['user'] : stated);
    this.evidence = new Set(names);
  }

  fact({ name }: Fact): boolean {
    const sources = this.establishers.get(name) ?? [];
    return (
      name === this.factName ||
      this.words(name) ||
      sources.some((source) => this.evidence.has(source))
    );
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
    return [...this.terms, ...this.subjects].some((term) => tested.has(term));
  }

  words(text: string): boolean {
    const topics = topicsOf(text);
    if (hasAny(topics, this.terms) || (this.verifies && /verif/i.test(text))) return true;
    if (!hasAny(topics, this.subjects)) return false;
    const present = this.identity && topics.every((term) => SIGNED_IN.has(term));
    return present || VERDICT.test(splitWords(text).join(' '));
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
