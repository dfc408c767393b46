import { APPROVED, hasApproval, type Requirement } from '../../model/contract.js';
import type { Directive, ProseDemand } from '../../model/directive.js';
import { isHighImpact } from '../../model/effect.js';
import { holdingsOf, type Holding, type Model } from '../../model/model.js';
import { propertiesOf } from '../../model/schema.js';
import type { Binding, Tool } from '../../model/tool.js';
import { getOrCreate } from '../../util/maps.js';
import { MultiMap } from '../../util/multi-map.js';
import type { Offer } from './offers.js';
import { comment, LITERAL_NAME, scalar } from './yaml.js';

/** The lines of one entry under `tools`, with each list item under the fact that it is about. */
export interface Entry {
  readonly effect: string[];
  readonly requires: Map<string, string[]>;
  readonly establishes: Map<string, string[]>;
  readonly remarks: Set<string>;
  /** Its tool needs an approval by default, which what it requires would otherwise waive. */
  keepsApproval?: boolean;
}

export type Asked = ProseDemand & { readonly directive: Directive };

export function entriesOf(
  model: Model,
  asked: readonly Asked[],
  offers: readonly Offer[],
  quote: (directive: Directive) => string,
): Map<string, Entry> {
  const entries = new Map<string, Entry>();
  const entry = (key: string): Entry =>
    getOrCreate(entries, key, () => ({
      effect: [],
      requires: new Map(),
      establishes: new Map(),
      remarks: new Set(),
    }));
  const holdings = holdingsOf(model);
  const given = new Set(holdings.map(({ binding }) => binding.tool));
  const tools = [
    ...holdings.map(({ binding }) => binding),
    ...model.tools.filter((tool) => !given.has(tool)),
  ];
  const namesakes = MultiMap.groupBy(tools, ({ name }) => name);
  for (const [name, same] of namesakes)
    if (LITERAL_NAME.test(name)) entry(name).effect.push(...effectLines(same));

  const approvable = new Set(holdings.filter(mayNeedApproval).map(({ binding }) => binding.name));
  const demandOf = (key: string, tool: string, item: string, lines: string[]): void => {
    const target = entry(key);
    if (!target.requires.has(item)) target.requires.set(item, lines);
    target.keepsApproval ||= approvable.has(tool) && item !== `- ${APPROVED}`;
  };
  for (const { key, tool, fact } of offers) demandOf(key, tool, `- ${fact}`, [`- ${fact}`]);

  const holders = MultiMap.groupBy(
    model.agents.flatMap(({ tools }) => tools),
    ({ name }) => name,
  );
  const facts = spellFacts(asked);
  for (const demand of asked) {
    if (!demand.requirement || !LITERAL_NAME.test(demand.binding.name)) continue;
    const { requirement, binding, evidence, directive } = demand;
    const fact = facts.get(requirement.fact.name) ?? requirement.fact.name;
    // One agent's prompt does not bind the others that have the tool.
    const sharers = holders.get(binding.name) ?? [];
    const scoped =
      sharers.length > 1 && sharers.includes(binding) && LITERAL_NAME.test(directive.agent.name);
    const key = scoped ? `${directive.agent.name}/${binding.name}` : binding.name;
    const sources = evidence.filter(({ name }) => LITERAL_NAME.test(name));
    if (fact !== APPROVED && sources.length === 0) {
      entry(key).remarks.add(
        `${quote(directive)}\n${comment(`If the tool makes sure of this itself, add checks: [${fact}]`)}`,
      );
      continue;
    }
    const item = requirementItem(requirement, fact);
    demandOf(key, binding.name, item, [quote(directive), item]);
    const caveat =
      directive.guard?.kind === 'condition'
        ? ' # any result counts, until you write { fact: ..., when: $result... }'
        : '';
    for (const { name } of sources) entry(name).establishes.set(fact, [`- ${fact}${caveat}`]);
  }
  return entries;
}

function mayNeedApproval({ binding: { impact, contract }, workflow }: Holding): boolean {
  if (impact.effect === 'write') return workflow !== undefined || hasApproval(contract);
  return impact.effect !== 'read';
}

/** An effect in the policy is final, so it is written only where that loses nothing. */
function effectLines(namesakes: readonly (Binding | Tool)[]): string[] {
  const impact = namesakes[0]?.impact;
  if (impact === undefined) return [];
  if (namesakes.some((other) => other.impact.effect !== impact.effect))
    return [comment('Tools of this name differ in effect, so each keeps its own.')];
  if (impact.effect === 'unknown')
    return [comment('Give it an effect: read, write, send, money, destructive or exec.')];
  const contained = namesakes.find((other) => other.impact.contained)?.impact.contained;
  if (contained && isHighImpact(impact.effect))
    return [comment(`Taken as ${impact.effect}, and as no alarm: ${contained}`)];
  return [`effect: ${impact.effect} ${comment(impact.reason)}`];
}

/** Each fact with its key, where all the tools that need or establish it take the same identifier. */
function spellFacts(asked: readonly Asked[]): Map<string, string> {
  const spelt = new Map<string, string>();
  for (const [name, demands] of MultiMap.groupBy(
    asked,
    ({ requirement }) => requirement?.fact.name ?? APPROVED,
  )) {
    if (name === APPROVED || demands.some(({ directive }) => directive.guard?.kind === 'identity'))
      continue;
    const tools = demands.flatMap((demand) => [
      demand.binding,
      ...(demand.requirement ? demand.evidence : []),
    ]);
    const parameters = tools.map(({ tool }) => propertiesOf(tool.input?.json));
    const key = [...(parameters[0]?.keys() ?? [])].find(
      (parameter) =>
        /^[a-z]\w*(?:_id|Id)$/.test(parameter) && parameters.every((each) => each.has(parameter)),
    );
    if (key !== undefined) spelt.set(name, `${name}(${key})`);
  }
  return spelt;
}

function requirementItem({ when }: Requirement, fact: string): string {
  if (when?.kind !== 'binary' || when.left.kind !== 'reference' || when.right.kind !== 'literal')
    return `- ${fact}`;
  const path = when.left.path.map((part) =>
    /^[a-z_]\w*$/i.test(part) ? `.${part}` : `[${JSON.stringify(part)}]`,
  );
  const condition = `$args${path.join('')} ${when.operator} ${JSON.stringify(when.right.value)}`;
  return `- { fact: ${fact}, when: ${scalar(condition)} }`;
}
