import type { Run } from '../../src/analysis/analysis.js';
import { subjectOfSite } from '../../src/analysis/obligations.js';
import { splitWords } from '../../src/heuristics/words.js';
import { changesState } from '../../src/model/effect.js';
import type { Diagnostic } from '../../src/model/finding.js';
import { toolsNamed, type Invariant } from '../../src/model/invariant.js';
import type { Site } from '../../src/model/obligation.js';
import { propertiesOf } from '../../src/model/schema.js';
import { concerns } from '../../src/policy/step/automata.js';
import type { Rule, RuleContext } from '../rule.js';
import { onlyOnce } from '../run-state.js';
import { canUseGuard, languageOfTool } from '../snippets.js';

/** Verbs for two final outcomes of one matter. Those that undo each other, such as open and close, are not here. */
const OPPOSITES: ReadonlyMap<string, readonly string[]> = new Map([
  ['approve', ['reject', 'deny', 'decline']],
  ['accept', ['reject', 'decline']],
  ['refund', ['replace', 'exchange']],
  ['return', ['exchange']],
]);

export const rule: Rule = {
  id: 'conflicting-actions',
  severity: 'warning',
  check: (context) =>
    context.analysis.runs.flatMap((run) =>
      pairsIn(run).flatMap((pair) => diagnose(context, run, pair)),
    ),
};

/** Tools that change something unchecked, and whose names differ only in opposite verbs. */
function pairsIn({ sites }: Run): (readonly [Site, Site])[] {
  const unchecked = sites.filter(
    ({ binding: { impact, contract, tool } }) =>
      changesState(impact.effect) && contract.gates.length === 0 && tool.body?.resolved !== false,
  );
  const byName = new Map(unchecked.map((site) => [splitWords(site.binding.name).join(' '), site]));
  return [...byName].flatMap(([name, one]) => {
    const words = name.split(' ');
    const opposed = words.flatMap(
      (word, index) =>
        OPPOSITES.get(word)?.map((opposite) => words.with(index, opposite).join(' ')) ?? [],
    );
    return opposed
      .flatMap((opposite) => byName.get(opposite) ?? [])
      .map((other) => [one, other] as const);
  });
}

function sharedIdentifier(one: Site, other: Site): string | undefined {
  const theirs = propertiesOf(other.binding.tool.input?.json);
  const isIdentifier = (name: string): boolean =>
    ['id', 'number', 'key'].includes(splitWords(name).at(-1) ?? '');
  return [...propertiesOf(one.binding.tool.input?.json).keys()].find(
    (name) => theirs.has(name) && isIdentifier(name),
  );
}

function diagnose(
  { model, analysis }: RuleContext,
  run: Run,
  [one, other]: readonly [Site, Site],
): Diagnostic[] {
  const [a, b] = [one.binding, other.binding];
  const isLimited = (invariant: Invariant): boolean =>
    [a, b].every(({ name, impact }) => concerns(invariant, { tool: name, effect: impact.effect }));
  if (model.invariants.some(isLimited)) return [];
  const per = sharedIdentifier(one, other);
  const groups = [toolsNamed(a.name), toolsNamed(b.name)];
  const witness = analysis.breaks(run, {
    form: 'exclusive',
    groups,
    per,
    name: `${a.name} or ${b.name}`,
    span: b.span,
    origin: 'prose',
  });
  if (witness === undefined) return [];
  const declaration = `{ name: one-outcome, exclusive: [${a.name}, ${b.name}]${per ? `, per: ${per}` : ''} }`;
  const language = languageOfTool(b);
  const refuse =
    'make each refuse what is already settled, and say so with `checks: [unsettled]` on both';
  const help = language
    ? onlyOnce(`${a.name} and ${b.name}`, { name: 'settled', key: per, language })
    : refuse +
      (canUseGuard(other)
        ? `; or declare the invariant \`${declaration}\` and run the agent under antecede/guard`
        : '');
  return [
    {
      message: `${a.name} and ${b.name} can both happen${per ? ` to one ${per}` : ' in one run'}`,
      span: b.span,
      label: `does not rule out ${a.name}`,
      help,
      subject: { ...subjectOfSite(other), name: a.name },
      confidence: 'medium',
      related: [{ span: a.span, message: `does not rule out ${b.name}` }],
      witness,
    },
  ];
}
