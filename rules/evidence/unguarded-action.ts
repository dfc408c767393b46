import type { Analysis } from '../../src/analysis/analysis.js';
import type { BodyEffect } from '../../src/model/body.js';
import { isApproval, type Gate } from '../../src/model/contract.js';
import type { Effect } from '../../src/model/effect.js';
import type { Diagnostic } from '../../src/model/finding.js';
import type { Site } from '../../src/model/obligation.js';
import { contains, spanKey, type Note } from '../../src/model/span.js';
import type { Tool } from '../../src/model/tool.js';
import type { Rule, RuleContext } from '../rule.js';
import { isTrapped } from '../traps.js';
import {
  byCause,
  byHabit,
  otherPlaces,
  placeOfGate,
  violationsOf,
  type Violation,
} from '../violations.js';
import { inWords, remedy } from '../wording.js';
import { bypassesIn } from './bypasses.js';

const DEEDS: Partial<Record<Effect, string>> = {
  send: 'send a message',
  money: 'move money',
  destructive: 'destroy data',
  exec: 'run code or commands',
};

export const rule: Rule = { id: 'unguarded-action', severity: 'error', check };

function check({ model, analysis }: RuleContext): Diagnostic[] {
  const bypassed = new Set(bypassesIn(analysis).map(({ open }) => open.binding));
  const open = violationsOf(analysis, 'approval').filter(
    ({ site, lapse }) =>
      lapse?.kind === 'never' && !bypassed.has(site.binding) && !isTrapped(model, site),
  );
  const sentences = sentencesAskingIn(analysis);
  const tools = byCause(open, ({ site }) => placeOfGate(site));
  return byHabit(tools, ({ first }) => helperOf(first.site) ?? first).flatMap((group) => {
    const { first } = group.reduce((a, b) => (firmness(b.first) > firmness(a.first) ? b : a));
    const sites = group.flatMap(({ all }) => all.map(({ site }) => site));
    const sentence = group.length === 1 ? sentences.get(first.site.binding.tool) : undefined;
    return diagnose(first, sites, sentence) ?? [];
  });
}

/** The call in a helper that gives a tool its effect. */
function sinkOf({ binding: { tool, impact } }: Site): BodyEffect | undefined {
  const { body } = tool;
  if (impact.source !== 'body') return undefined;
  return body?.effects.find(
    ({ effect, mild, span }) => effect === impact.effect && !mild && !contains(body.span, span),
  );
}

function helperOf(site: Site): string | undefined {
  const sink = sinkOf(site);
  return sink && spanKey(sink.span);
}

/** A shared finding is as grave as its gravest tool. */
function firmness({ site: { binding } }: Violation<'approval'>): number {
  const { impact, contract } = binding;
  if (impact.slight || impact.confidence === 'low') return 0;
  return impact.confidence === 'high' && contract.gates.length === 0 ? 2 : 1;
}

/** For each tool, a sentence that asks for its confirmation in vain. */
function sentencesAskingIn(analysis: Analysis): Map<Tool, Note> {
  return new Map(
    violationsOf(analysis, 'requires')
      .filter(({ requirement }) => requirement.origin === 'prose' && isApproval(requirement.fact))
      .map(({ site, requirement }) => [
        site.binding.tool,
        { span: requirement.fact.span, message: 'asked for here, but nothing enforces it' },
      ]),
  );
}

function describeGate(gate: Gate): string {
  if (gate.kind === 'approval') return 'only some calls ask a person';
  if (gate.kind === 'fact' || gate.kind === 'check')
    return `it checks ${gate.fact.name}, which is no approval`;
  return gate.kind === 'other'
    ? `it checks ${gate.description}, which is no approval`
    : 'its test of the arguments is no approval';
}

function diagnose(
  { site, subject, witness }: Violation<'approval'>,
  sites: readonly Site[],
  sentence?: Note,
): Diagnostic | undefined {
  const { tool, name, span, impact, contract, approvalEdit } = site.binding;
  // A test of the arguments is the least likely to have been meant as the safeguard.
  const gate = contract.gates.find(({ kind }) => kind !== 'condition') ?? contract.gates[0];
  // `prompt-only-guard` gives the same warning, at the sentence. A sentence does not soften an error.
  if (sentence && (gate !== undefined || impact.confidence !== 'high' || impact.slight))
    return undefined;
  const deed = DEEDS[impact.effect] ?? 'run';
  const isStandIn = tool.body?.resolved === true && tool.body.effects.length === 0;
  const aside = impact.contained ?? (isStandIn ? 'its body is a stand-in so far' : undefined);
  const others = otherPlaces(
    site,
    sites,
    ({ agent, binding }) =>
      `${agent?.name ?? 'this'} can call ${binding.name === name ? 'it' : binding.name} too`,
  );
  const names = new Set([name, ...sites.map(({ binding }) => binding.name)]);
  const sink = names.size > 1 ? sinkOf(site) : undefined;
  return {
    message: `${sink ? inWords(names, Infinity) : name} can ${deed} with no approval${gate ? `: ${describeGate(gate)}` : ''}`,
    span,
    label: `${impact.effect}: ${impact.reason}${aside ? `; ${aside}` : ''}`,
    help: remedy('approval', site) + (sink ? '; do the same for each tool' : ''),
    subject,
    confidence: impact.confidence,
    severity: impact.slight ? 'note' : gate && 'warning',
    related: [
      ...(gate ? [{ span: gate.span, message: describeGate(gate) }] : []),
      ...(sentence ? [sentence] : []),
      ...(sink ? [{ span: sink.span, message: 'they all act through this call' }] : []),
      ...others,
    ],
    witness,
    edit: sink ? undefined : approvalEdit,
  };
}
