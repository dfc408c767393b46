import type { Bound } from '../../model/directive.js';
import type { JsonObject } from '../../model/json.js';
import { propertiesOf } from '../../model/schema.js';
import type { Binding } from '../../model/tool.js';
import { wordSet } from '../../util/vocabulary.js';
import { splitWords } from '../words.js';
import { toolsInScope, toolsOf, type Setting } from './actions.js';
import { forbids } from './force.js';
import { quantitiesIn, type Quantity } from './quantities.js';
import { acts } from './roles.js';
import { FUNCTION_WORDS, termOf, termsOf, topicsOf } from './terms.js';

const MONEY = wordSet('amount price total cost sum value cent usd dollar');
const PERCENT = wordSet('percent percentage pct discount');
const FILLER = wordSet('number num count n max total of');
const LIMIT_WORDS = /\b(?:maximum|minimum|max|limit|cap)\b/gi;
const RATE =
  /^(?: \w+){0,2} (?:per|a|each|every) (?:day|week|month|year|hour|session|conversation)\b|^ times\b/i;

/** The limits that a sentence puts on tools' arguments. */
export function boundsIn(wording: string, setting: Setting): Bound[] {
  return quantitiesIn(wording).flatMap((quantity) => {
    const clause = quantity.before.split(/[,;:] | but /).at(-1) ?? '';
    if (/\b(?:if|when|whenever)\b/i.test(clause) || RATE.test(quantity.after)) return [];
    const negated =
      (forbids(clause) && !quantity.limiting) ||
      /^(?: \w+)? (?:is|are) (?:not (?:allowed|permitted)|forbidden|prohibited)/i.test(
        quantity.after,
      );
    const binding = /\b(?:must|only|keep|should)\b/i.test(clause) && quantity.side === 'below';
    if (!negated && !quantity.limiting && !binding) return [];
    const side = (quantity.side === 'below') === negated ? 'lower' : 'upper';
    const exclusive = quantity.inclusive === negated;
    return toolsLimited(quantity, clause, setting).flatMap((tool) => {
      const argument = argumentFor(quantity, tool);
      return argument ? { binding: tool, ...argument, side, exclusive } : [];
    });
  });
}

/** For "refunds over $100 need approval": the most that a tool may be given without it. */
export function thresholdIn(wording: string, binding: Binding): Bound | undefined {
  const [quantity] = quantitiesIn(wording);
  const argument = quantity?.side === 'above' ? argumentFor(quantity, binding) : undefined;
  return (
    quantity && argument && { binding, ...argument, side: 'upper', exclusive: quantity.inclusive }
  );
}

function toolsLimited(quantity: Quantity, clause: string, setting: Setting): readonly Binding[] {
  const named = setting.box.named(quantity.before + quantity.after);
  if (named.length > 0) return named;
  const subject = clause.replace(LIMIT_WORDS, '').replace(/\b(?:the|a) +/gi, '');
  const spoken = toolsOf(`${subject} ${unitOf(quantity).join(' ')}`, setting);
  if (spoken.length > 0) return spoken;
  const scoped = toolsInScope(setting).filter((tool) => acts(tool) || setting.describes);
  if (scoped.length > 0) return scoped;
  // "The maximum discount is 20%" names the thing that a tool gives, not the giving.
  const [topic, ...more] = topicsOf(subject).filter((term) => term !== 'keep');
  if (topic === undefined || more.length > 0) return [];
  return setting.box
    .about([topic])
    .filter(({ binding, name }) => acts(binding) && (name.at(-1) === topic || !quantity.money))
    .map(({ binding }) => binding);
}

/** The words that say what is counted: "checked bags" in "three checked bags for each". */
function unitOf({ after }: Quantity): string[] {
  const words = splitWords(/^[\p{L} -]*/u.exec(after)?.[0] ?? '').slice(0, 2);
  const end = words.findIndex((word) => FUNCTION_WORDS.has(word));
  return end < 0 ? words : words.slice(0, end);
}

function argumentFor(
  quantity: Quantity,
  { tool }: Binding,
): { parameter: string; value: number } | undefined {
  const fitting = [...propertiesOf(tool.input?.json)].filter(([name, schema]) =>
    measures(quantity, termsOf(name), schema),
  );
  const [only] = fitting;
  if (only === undefined || fitting.length > 1) return undefined;
  const [parameter, { description }] = only;
  const unit = `${splitWords(parameter).join(' ')} ${typeof description === 'string' ? description : ''}`;
  const scale = quantity.money && /\b(?:cents|pence|minor units?)\b/i.test(unit) ? 100 : 1;
  return { parameter, value: Math.round(quantity.value * scale * 1e6) / 1e6 };
}

function measures(quantity: Quantity, name: readonly string[], { type }: JsonObject): boolean {
  const types = [type].flat();
  const numeric = types.includes('number') || types.includes('integer');
  if (quantity.money) return numeric && name.some((term) => MONEY.has(term));
  if (/^ ?(?:%|percent)/i.test(quantity.after))
    return numeric && name.some((term) => PERCENT.has(term));
  const unit = unitOf(quantity).map(termOf);
  const own = name.filter((term) => !FILLER.has(term));
  const mentioned = own.length > 0 && own.every((term) => termsOf(quantity.before).includes(term));
  if (types.includes('string')) return mentioned && unit[0] === 'character';
  if (!numeric && !types.includes('array')) return false;
  if (unit.length === 0) return numeric && (mentioned || own.join() === 'amount');
  return own.some((term) => unit.at(-1) === term || (unit[0] === term && own.length === 1));
}
