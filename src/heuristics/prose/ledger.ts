import { APPROVED, type Fact, type Requirement } from '../../model/contract.js';
import type { Guard, Precondition, ProseDemand } from '../../model/directive.js';
import { binary, literal, reference, type Expression } from '../../model/expression.js';
import { toolsNamed, type Invariant } from '../../model/invariant.js';
import { holdingsOf, type Model } from '../../model/model.js';
import { propertiesOf } from '../../model/schema.js';
import type { Span } from '../../model/span.js';
import type { Binding } from '../../model/tool.js';
import type { Workflow } from '../../model/workflow.js';
import { MultiMap } from '../../util/multi-map.js';
import { splitWords } from '../words.js';
import { isCounted, isDeclared, Likeness, testedIn } from './enforcement.js';
import type { Placement } from './runners.js';
import { FUNCTION_WORDS, termOf, termsOf } from './terms.js';

type Count = Extract<Guard, { kind: 'count' }>;
type Evidenced = Exclude<Precondition, { kind: 'confirmation' }>;

const MAX_FACT_WORDS = 4;
const CHECK_THAT = /\b(?:make sure|ensure|verify|check|confirm) /i;
const WHOLE_RUN = /^(?:conversation|session|run|chat|call|task|request)$/;

/** Turns guards into requirements and invariants of the model, each one once. */
export class Ledger {
  private readonly byName = new Map<string, Set<Binding>>();
  private readonly establishers = new MultiMap<string, string>();
  private readonly takenNames = new Set([APPROVED]);
  private readonly facts = new Map<string, Fact>();
  private readonly demands = new Map<Binding, Map<string, ProseDemand>>();
  private readonly entered = new Map<Guard['tools'], Map<string, readonly ProseDemand[]>>();
  private readonly tested: ReadonlyMap<Workflow, ReadonlySet<string>>;
  private readonly declared: readonly Invariant[];

  constructor(private readonly model: Model) {
    this.declared = [...model.invariants];
    this.tested = new Map(model.workflows.map((workflow) => [workflow, testedIn(workflow)]));
    for (const { fact } of model.events) this.takenNames.add(fact);
    for (const { binding } of holdingsOf(model)) this.survey(binding);
  }

  /** A class of tools is one shared list, so sentences that repeat a demand on it cost nothing more. */
  enter(guard: Guard, span: Span, placement: Placement | undefined): readonly ProseDemand[] {
    const known = this.entered.get(guard.tools) ?? new Map<string, readonly ProseDemand[]>();
    const key = keyOf(guard);
    const demands = known.get(key) ?? this.demandsOf(guard, span, placement);
    this.entered.set(guard.tools, known.set(key, demands));
    return demands;
  }

  private demandsOf(guard: Guard, span: Span, placement: Placement | undefined): ProseDemand[] {
    const bindings = guard.tools.flatMap((tool) => [
      ...(placement?.runners.get(tool.name) ?? [tool]),
    ]);
    if (guard.kind === 'count')
      return bindings.flatMap((binding) => this.count(binding, guard, span) ?? []);
    const like = new Likeness(
      guard,
      this.establishers,
      guard.kind === 'confirmation' ? APPROVED : factName(guard),
    );
    const routed = [...(placement?.workflows ?? [])].some((workflow) =>
      like.branch(this.tested.get(workflow) ?? new Set()),
    );
    // Whether a router tests the very condition cannot be told from words, so nothing is claimed.
    if (
      routed &&
      (guard.kind === 'condition' || (guard.kind === 'identity' && guard.evidence.length === 0))
    )
      return [];
    const sources = new Set(
      guard.kind === 'confirmation' ? [] : guard.evidence.map(({ name }) => name),
    );
    return bindings
      .filter((binding) => !sources.has(binding.name) && !isDeclared(binding, guard, like))
      .flatMap((binding) => this.require(binding, guard, like, span) ?? []);
  }

  private survey(binding: Binding): void {
    const { name, contract } = binding;
    this.byName.set(name, (this.byName.get(name) ?? new Set<Binding>()).add(binding));
    for (const { fact } of contract.establishes) this.establishers.add(fact.name, name);
    for (const use of [...contract.establishes, ...contract.requires, ...contract.gates])
      if ('fact' in use) this.takenNames.add(use.fact.name);
  }

  private require(
    binding: Binding,
    wanted: Precondition,
    like: Likeness,
    span: Span,
  ): ProseDemand | undefined {
    const { gates } = binding.contract;
    const gate = gates.find((candidate) => like.gate(candidate));
    if (gate) return 'fact' in gate ? this.requirement(binding, gate.fact, []) : undefined;
    if (wanted.kind !== 'confirmation')
      return this.requirement(binding, this.factFor(wanted, span), wanted.evidence);
    const { above, qualified } = wanted;
    const when =
      above &&
      binary(
        reference('args', above.parameter),
        above.exclusive ? '>=' : '>',
        literal(above.value),
      );
    // A sentence that asks only in some cases is met by a gate that asks in some cases.
    if (qualified && !when && gates.some((other) => other.kind === 'approval' && other.when))
      return undefined;
    return this.requirement(binding, { name: APPROVED, keys: [], span }, [], when);
  }

  private requirement(
    binding: Binding,
    fact: Fact,
    evidence: readonly Binding[],
    when?: Expression,
  ): ProseDemand {
    return this.once(binding, JSON.stringify([fact.name, when]), () => {
      const requirement: Requirement = { fact, when, consumes: false, origin: 'prose' };
      binding.contract.requires = [...binding.contract.requires, requirement];
      return { binding, requirement, evidence };
    });
  }

  /** A fact under a name that nothing declared uses, so that no declared verdict can depend on it. */
  private factFor(wanted: Evidenced, span: Span): Fact {
    const sources = wanted.evidence.map(({ name }) => name);
    const stem = factName(wanted);
    const key = JSON.stringify([stem, sources]);
    const known = this.facts.get(key);
    if (known) return known;
    let name = stem;
    for (let suffix = this.facts.size + 2; this.takenNames.has(name); suffix++)
      name = `${stem}_${String(suffix)}`;
    const fact = { name, keys: [], span };
    this.takenNames.add(name);
    this.facts.set(key, fact);
    for (const source of sources)
      for (const { contract } of this.byName.get(source) ?? [])
        contract.establishes = [...contract.establishes, { fact }];
    return fact;
  }

  private count(
    binding: Binding,
    { atMost, per: unit }: Count,
    span: Span,
  ): ProseDemand | undefined {
    if (isCounted(binding, this.declared)) return undefined;
    const per = atMost === 0 ? undefined : keyParameter(binding, unit);
    return this.once(binding, JSON.stringify([atMost, per]), () => {
      const tools = toolsNamed(binding.name);
      const form =
        atMost === 0
          ? ({ form: 'never', tools } as const)
          : ({ form: 'count', tools, atMost } as const);
      const name =
        atMost === 0 ? `never-${binding.name}` : `${binding.name}-at-most-${String(atMost)}`;
      const invariant: Invariant = { ...form, name, per, span, origin: 'prose' };
      this.model.invariants.push(invariant);
      return { binding, invariant };
    });
  }

  private once(binding: Binding, key: string, create: () => ProseDemand): ProseDemand {
    const made = this.demands.get(binding) ?? new Map<string, ProseDemand>();
    const demand = made.get(key) ?? create();
    this.demands.set(binding, made.set(key, demand));
    return demand;
  }
}

function keyOf(guard: Guard): string {
  if (guard.kind === 'count') return JSON.stringify([guard.atMost, guard.per]);
  if (guard.kind === 'confirmation') return JSON.stringify([guard.qualified, guard.above?.value]);
  return JSON.stringify([factName(guard), guard.evidence.map(({ name }) => name)]);
}

function factName({ kind, phrase, evidence: [source] }: Evidenced): string {
  if (kind === 'identity') return 'authenticated';
  if (kind === 'step' && source)
    return ['ran', ...splitWords(source.name)].join('_').replace(/\W/g, '');
  const [clause = ''] = (phrase.split(CHECK_THAT).at(-1) ?? phrase).split(', ', 1);
  const words = splitWords(clause).filter(
    (word) => /^[a-z]+$/.test(word) && (word === 'not' || !FUNCTION_WORDS.has(word)),
  );
  return words.length > 1
    ? words.slice(0, MAX_FACT_WORDS).join('_')
    : [...words, 'checked'].join('_');
}

/** The argument that tells one counted thing from another: the one that the sentence names, or the tool's own id. */
function keyParameter({ tool, name }: Binding, unit: string | undefined): string | undefined {
  if (unit !== undefined && WHOLE_RUN.test(unit)) return undefined;
  const subjects = unit === undefined ? termsOf(name) : [termOf(unit)];
  return [...propertiesOf(tool.input?.json).keys()].find((parameter) => {
    const [subject = '', suffix] = termsOf(parameter);
    return (
      subjects.includes(subject) &&
      (suffix === undefined ? unit !== undefined : /^(?:id|number)$/.test(suffix))
    );
  });
}
