import { identityOf } from '../../src/analysis/explored-run.js';
import { subjectOfSite } from '../../src/analysis/obligations.js';
import { isApproval, type Fact } from '../../src/model/contract.js';
import type { Diagnostic } from '../../src/model/finding.js';
import { holdingsOf, type Model } from '../../src/model/model.js';
import type { Site } from '../../src/model/obligation.js';
import { printExpression } from '../../src/model/print-expression.js';
import { MultiMap } from '../../src/util/multi-map.js';
import type { Rule, RuleContext } from '../rule.js';
import { languageOfTool } from '../snippets.js';
import { inWords } from '../wording.js';
import { evidenceOf, factOf, gateFor, lapsesWith, obtainabilityIn } from './lapses.js';

export const rule: Rule = {
  id: 'unobtainable-evidence',
  severity: 'error',
  check: (context) => [...unmetRequirements(context), ...closedGates(context)],
};

function unmetRequirements(context: RuleContext): Diagnostic[] {
  const providers = providersIn(context.model);
  return lapsesWith('unobtainable', context).map((violation) => ({
    ...evidenceOf(violation),
    message: `${violation.site.binding.name} needs ${factOf(violation)}, which nothing in its run can establish`,
    label: 'always runs without it',
    help:
      violation.kind === 'requires'
        ? helpFor(providers, violation.site, violation.requirement.fact)
        : gateFor(violation),
  }));
}

function closedGates({ model, analysis }: RuleContext): Diagnostic[] {
  const gated = analysis.runs.flatMap(({ sites }) =>
    sites.flatMap((site) => awaitedAt(site).map((fact) => ({ site, fact }))),
  );
  if (gated.length === 0) return [];
  const canObtain = obtainabilityIn(model, analysis);
  const providers = providersIn(model);
  const established = establishedFacts(model);
  const otherFormOf = (fact: Fact): Fact | undefined => {
    const forms = established.get(fact.name) ?? [];
    return forms.some(({ keys }) => keys.length === fact.keys.length) ? undefined : forms[0];
  };
  const closed = gated.filter(
    ({ site, fact }) =>
      !isApproval(fact) && (!canObtain(site, fact.name) || otherFormOf(fact) !== undefined),
  );
  const distinct = new Map(
    closed.map((gate) => [`${identityOf(gate.site.binding)} ${gate.fact.name}`, gate]),
  );
  return [...distinct.values()].map(({ site, fact }) => {
    const other = otherFormOf(fact);
    const why = other
      ? 'is established only with another number of keys'
      : 'nothing in its run can establish';
    return {
      message: `${site.binding.name} can never run: it waits for ${fact.name}, which ${why}`,
      span: fact.span,
      label: 'the call is refused without this',
      help: other
        ? `give ${fact.name} the same keys in both places`
        : helpFor(providers, site, fact),
      subject: { ...subjectOfSite(site), fact: fact.name },
      related: [
        { span: site.binding.span, message: 'always refused' },
        ...(other ? [{ span: other.span, message: 'established here' }] : []),
      ],
    };
  });
}

/** What tools establish, by name. A fact that an event also gives is left out. */
function establishedFacts(model: Model): ReadonlyMap<string, Fact[]> {
  const facts = holdingsOf(model)
    .flatMap(({ binding }) => binding.contract.establishes.map(({ fact }) => fact))
    .filter(({ name }) => !model.events.some(({ fact }) => fact === name));
  return MultiMap.groupBy(facts, ({ name }) => name);
}

/** The facts without which the policy says that the call is refused. Code's own gates may wait for the application. */
function awaitedAt({ binding: { contract, guard } }: Site): Fact[] {
  const checked = contract.gates.flatMap((gate) => (gate.kind === 'check' ? [gate.fact.name] : []));
  const required = contract.requires.filter(
    ({ origin, fact, definition }) =>
      origin === 'policy' && !definition && !checked.includes(fact.name),
  );
  return [
    ...contract.gates.flatMap((gate) => (gate.kind === 'fact' && gate.claimed ? [gate.fact] : [])),
    ...(guard?.value === 'claimed' ? required.map(({ fact }) => fact) : []),
  ];
}

/** The names of the tools that establish each fact, whoever holds them. */
function providersIn(model: Model): MultiMap<string, string> {
  const providers = new MultiMap<string, string>();
  const bindings = holdingsOf(model).map(({ binding }) => binding);
  for (const { name, contract } of [...model.tools, ...bindings]) {
    for (const { fact } of contract.establishes) providers.add(fact.name, name);
  }
  return providers;
}

function helpFor(providers: MultiMap<string, string>, site: Site, fact: Fact): string {
  const { agent, binding } = site;
  const elsewhere = providers.of(fact.name);
  if (elsewhere.length > 0)
    return agent
      ? `give ${agent.name} ${inWords(elsewhere)}`
      : `call ${inWords(elsewhere)} before ${binding.name}`;
  const written = printExpression({ kind: 'fact', ...fact });
  const declare = `add \`establishes: [${written}]\` to the tool that shows it`;
  // Code that was read must show the check, so there a claim would be rejected.
  return languageOfTool(binding)
    ? `${declare}; or define ${written} under \`facts\`, if ${binding.name} tests it itself`
    : `${declare}; or \`checks: [${written}]\` if ${binding.name} verifies it itself`;
}
