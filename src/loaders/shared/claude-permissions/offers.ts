import type { Located, Span } from '../../../model/span.js';
import type { Tool } from '../../../model/tool.js';
import { uniqueBy } from '../../../util/lists.js';
import { builtinNamed, canonicalName, USUAL_TOOLS } from './builtins.js';
import { concerns, isServerTool, type Rule } from './rule.js';

/** A tool that an agent can see: a name, with its definition where the project has one. */
export interface Offer extends Located<string> {
  readonly tool?: Tool;
}

/** The tools that an agent has when nothing narrows them, and those that only its rules show. */
export function defaultOffers(span: Span, named: readonly Rule[]): Offer[] {
  const usual = USUAL_TOOLS.map((name) => ({
    value: named.some((rule) => rule.text === 'Task') && name === 'Agent' ? 'Task' : name,
    span,
  }));
  return withNamedTools(usual, named);
}

export function withNamedTools(offers: readonly Offer[], named: readonly Rule[]): Offer[] {
  return distinct([...offers, ...named.flatMap(offerNamedBy)]);
}

/** Those of the offers that a list of tools keeps, and any others that it names. */
export function narrowOffers(offers: readonly Offer[], list: readonly Rule[]): Offer[] {
  return distinct(
    list.flatMap((rule) => {
      const kept = offers.filter(({ value }) =>
        concerns({ ...rule, specifier: undefined }, canonicalName(value)),
      );
      return kept.length > 0 ? kept : offerNamedBy(rule);
    }),
  );
}

function offerNamedBy({ tool, span }: Rule): Offer[] {
  return builtinNamed(tool) || isServerTool(tool) ? [{ value: tool, span }] : [];
}

function distinct(offers: readonly Offer[]): Offer[] {
  return uniqueBy(offers, ({ value }) => canonicalName(value));
}
