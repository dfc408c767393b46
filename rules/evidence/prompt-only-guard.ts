import type { Analysis } from '../../src/analysis/analysis.js';
import type { Agent } from '../../src/model/agent.js';
import type { Directive, Guard, ProseDemand } from '../../src/model/directive.js';
import { EFFECTS, isHighImpact } from '../../src/model/effect.js';
import type { Diagnostic } from '../../src/model/finding.js';
import type { Model } from '../../src/model/model.js';
import { spanKey, type Note } from '../../src/model/span.js';
import type { Binding } from '../../src/model/tool.js';
import { MultiMap } from '../../src/util/multi-map.js';
import { listNames } from '../prompt/prose.js';
import type { Rule } from '../rule.js';
import { violationsOf, type Violation } from '../violations.js';
import { remedy } from '../wording.js';

type Broken = Violation<'requires' | 'invariant'>;

interface Breach {
  readonly demand: ProseDemand;
  readonly violation: Broken;
}

/** One sentence, what it asks for in vain, and the later sentences that only repeat it. */
interface Case {
  readonly directive: Directive;
  readonly guard: Guard;
  readonly breaches: Breach[];
  readonly repeats: Map<string, Note>;
}

const PLACES_SHOWN = 5;

export const rule: Rule = {
  id: 'prompt-only-guard',
  severity: 'warning',
  check: ({ model, analysis }) => withoutCopies(casesIn(model, analysis)).flatMap(diagnose),
};

function casesIn(model: Model, analysis: Analysis): Case[] {
  const breachesOf = breachFinder(model, analysis);
  const cases = new Map<string, Case>();
  const reportedBy = new Map<ProseDemand, Case>();
  const settledBy = new Map<Directive['demands'], Case | undefined>();

  /** The case that covers a sentence: an earlier one if it adds nothing, and otherwise its own. */
  const settle = (directive: Directive, guard: Guard): Case | undefined => {
    const breaches = breachesOf(directive);
    const fresh = breaches.filter(({ demand }) => !reportedBy.has(demand));
    if (fresh.length === 0) return breaches[0] && reportedBy.get(breaches[0].demand);
    const own: Case = cases.get(placeOf(directive)) ?? {
      directive,
      guard,
      breaches: [],
      repeats: new Map(),
    };
    cases.set(placeOf(directive), own);
    for (const breach of breaches) own.breaches.push(breach);
    for (const { demand } of fresh) reportedBy.set(demand, own);
    return own;
  };

  // The sentence that covers most tools is the one to report, and a prompt comes before a description.
  const rank = ({ describes, demands }: Directive): number => (describes ? 0 : demands.length);
  const asking = model.directives.filter(({ demands }) => demands.length > 0);
  for (const directive of asking.sort((a, b) => rank(b) - rank(a))) {
    const { guard, span, demands } = directive;
    if (guard && !settledBy.has(demands)) settledBy.set(demands, settle(directive, guard));
    if (!cases.has(placeOf(directive)))
      settledBy
        .get(demands)
        ?.repeats.set(placeOf(directive), { span, message: 'also asked for here' });
  }
  return [...cases.values()];
}

/** A sentence that is pasted into several prompts about the same tools is mended once, in those tools. */
function withoutCopies(cases: readonly Case[]): Case[] {
  const originals = new Map<string, Case>();
  for (const each of cases) {
    const { sentence, span } = each.directive;
    const tools = new Set(each.breaches.map(({ demand }) => spanKey(demand.binding.tool.span)));
    const key = JSON.stringify([sentence, ...[...tools].sort()]);
    const original = originals.get(key);
    if (original === undefined) {
      originals.set(key, each);
      continue;
    }
    for (const breach of each.breaches) original.breaches.push(breach);
    original.repeats.set(placeOf(each.directive), { span, message: 'also asked for here' });
    for (const [place, note] of each.repeats) original.repeats.set(place, note);
  }
  return [...originals.values()];
}

/** The same for a sentence that several agents are shown. */
function placeOf({ span, sentence }: Directive): string {
  return `${spanKey(span)} ${sentence}`;
}

function breachFinder(model: Model, analysis: Analysis): (directive: Directive) => Breach[] {
  const violations = MultiMap.groupBy(
    violationsOf(analysis, 'requires', 'invariant'),
    (violation) => (violation.kind === 'requires' ? violation.requirement : violation.invariant),
  );
  const agentsOf = new Map(
    analysis.runs.map(({ entry, agents }) => [entry.agent ?? entry.workflow, new Set(agents)]),
  );
  // An invariant is judged for every run, though only those with the sentence's agent were told of it.
  const involves = (violation: Broken, agent: Agent): boolean =>
    violation.kind !== 'invariant' ||
    agentsOf.get(violation.entry.agent ?? violation.entry.workflow)?.has(agent) === true;
  // A gate that does not work is the cause, and is reported as such.
  const trapped = new Set(model.traps.map(({ subject }) => subject.tool));
  return ({ agent, guard, demands }) =>
    demands.flatMap((demand) => {
      if (guard?.kind === 'confirmation' && trapped.has(demand.binding.name)) return [];
      const violation = violations
        .get(demand.requirement ?? demand.invariant)
        ?.find((each) => involves(each, agent));
      return violation ? { demand, violation } : [];
    });
}

function diagnose({ directive, guard, breaches, repeats }: Case): Diagnostic[] {
  const gravity = ({ demand }: Breach): number =>
    EFFECTS.findIndex((effect) => effect === demand.binding.impact.effect);
  const ordered = breaches.toSorted((a, b) => gravity(b) - gravity(a));
  const [worst] = ordered;
  if (worst === undefined) return [];
  const tools = [...new Set(ordered.map(({ demand }) => demand.binding))];
  const { binding, requirement } = worst.demand;
  const source = directive.describes ? 'its description' : 'the prompt';
  const places = [...MultiMap.groupBy(tools, ({ span }) => spanKey(span)).values()].slice(
    0,
    PLACES_SHOWN,
  );
  const open = places.flatMap((given) =>
    given[0] ? { span: given[0].span, message: `nothing holds ${listNames(given)} to it` } : [],
  );
  return [
    {
      message: `${riskOf(guard, listNames(tools))}: only ${source} says otherwise`,
      span: directive.span,
      label: 'asked for here, but nothing enforces it',
      help:
        remedyFor(guard, worst, directive.agent) +
        (tools.length > 1 ? '; do the same for each tool' : ''),
      subject: {
        ...worst.violation.subject,
        agent: directive.agent.name,
        tool: binding.name,
        fact: requirement?.fact.name,
      },
      confidence: 'medium',
      severity: isAdvice(directive, guard, tools) ? 'note' : undefined,
      related: [...open, ...repeats.values()],
      witness: worst.violation.witness,
      edit:
        guard.kind === 'confirmation' && tools.length === 1 && !guard.above
          ? binding.approvalEdit
          : undefined,
    },
  ];
}

const FETCHES_ID =
  /\b(?:get|obtain|find|retrieve|fetch|look up|need)\w* (?:[\w'-]+ ){0,4}`?(?:ids?|\w+_ids?|(?:event|message|record|row|item|task|file|order)ids?)\b/i;

const SOURCE_OF_ID =
  /(?:\b|_)ids?\b[`'")]*,? (?:[\w'-]+ ){0,4}\(?(?:found|obtained|retrieved|returned|comes?|from)\b/i;

const INSISTS =
  /\b(?:always|must|never|not|only|unless|until|requir\w+|verif\w+|check\w*|validat\w+|confirm\w*)\b/i;
/** These say how a task goes, rather than what a repeat would harm. */
const SETS_OUT_STEPS = /\b(?:each|every) tool\b|\bexactly once\b(?! (?:per|for each)\b)/i;

/** A sentence on how to work, which nobody would expect code to enforce. */
function isAdvice({ wording }: Directive, guard: Guard, tools: readonly Binding[]): boolean {
  // The model cannot make the call without the identifier, so the order looks after itself.
  const isMild = tools.every(({ impact }) => !isHighImpact(impact.effect));
  const namesId = FETCHES_ID.test(wording) || SOURCE_OF_ID.test(wording);
  if (guard.kind === 'step') return namesId || (isMild && !INSISTS.test(wording));
  if (guard.kind === 'count') return SETS_OUT_STEPS.test(wording);
  // A convention about some edits is no condition on a harness's editor as a whole.
  return (
    guard.kind === 'condition' && isMild && tools.every(({ tool }) => tool.origin === 'builtin')
  );
}

function riskOf(guard: Guard, tools: string): string {
  switch (guard.kind) {
    case 'confirmation':
      return `${tools} can run without confirmation`;
    case 'identity':
      return `${tools} can run before the user is authenticated`;
    case 'step':
      return `${tools} can run before ${listNames(guard.evidence)}`;
    case 'condition':
      return `${tools} can run whether or not this condition is met`;
    case 'count':
      if (guard.atMost === 0) return `${tools} can be called`;
      return `${tools} can run more than ${guard.atMost === 1 ? 'once' : `${String(guard.atMost)} times`}`;
  }
}

function remedyFor(guard: Guard, { demand, violation }: Breach, agent: Agent): string {
  const tool = demand.binding.name;
  if (demand.invariant) {
    if (demand.invariant.form === 'never') return `take ${tool} away from ${agent.name}`;
    return `make ${tool} refuse a repeat, or declare the limit under \`invariants\` in antecede.yaml and run the agent under the guard`;
  }
  const site = violation.kind === 'requires' ? violation.site : {};
  const place = { ...site, binding: demand.binding, fact: demand.requirement.fact.name };
  if (guard.kind === 'confirmation') return remedy('approval', place);
  if (demand.binding.tool.origin === 'code') return remedy('gate', place);
  // Not `gatedOn`, which holds only once the policy also says what establishes the fact.
  return `make ${tool} check this itself, and say so with \`checks: [${place.fact}]\` in antecede.yaml`;
}
