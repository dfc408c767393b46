import { isConditional } from '../../src/heuristics/prose/force.js';
import { mentionsIn } from '../../src/heuristics/prose/mentions.js';
import { quantitiesIn } from '../../src/heuristics/prose/quantities.js';
import { termOf, topicsOf } from '../../src/heuristics/prose/terms.js';
import { splitWords } from '../../src/heuristics/words.js';
import type { Directive } from '../../src/model/directive.js';
import type { Diagnostic } from '../../src/model/finding.js';
import { wordSet } from '../../src/util/vocabulary.js';
import type { Rule } from '../rule.js';
import { directivesByAgent, oncePerPlace } from './prose.js';

/** What a sentence settles, and how. Two stances on one matter clash when they differ. */
interface Stance {
  readonly matter: string;
  readonly position: string | number;
}

/** Words that give a sentence its force, or that it could do without. */
const DISPENSABLE = wordSet(`
  a always an any avoid be cannot circumstances do ensure ever important make must need never no not
  please remember shall should sure the to tool you your call use issue`);
const GENERAL_HEADING = wordSet(`
  additional behavior behaviour constraint core critical do don final general guideline important
  instruction key note policy prompt reminder role rule safety style system t tone`);
const CASE = /\b(?:if|when|for|during|while|step|phase|mode|case|otherwise)\b/i;

export const rule: Rule = {
  id: 'contradictory-instructions',
  severity: 'warning',
  check: ({ model }) => oncePerPlace([...directivesByAgent(model).values()].flatMap(clashesIn)),
};

function clashesIn(directives: readonly Directive[]): Diagnostic[] {
  const settled = new Map<string, { directive: Directive; position: Stance['position'] }>();
  return directives.flatMap((directive) => {
    for (const { matter, position } of stancesOf(directive)) {
      const earlier = settled.get(matter) ?? { directive, position };
      settled.set(matter, earlier);
      if (earlier.position !== position && earlier.directive !== directive)
        return diagnose(directive, earlier.directive, earlier.position, position);
    }
    return [];
  });
}

function stancesOf(directive: Directive): Stance[] {
  const { wording, scope, guard, bounds, waives, force, describes } = directive;
  // The line that introduces a list is finished by its items, and settles nothing alone.
  if (/:\W*$/.test(directive.sentence)) return [];
  const stances: Stance[] = [];
  const [opening = ''] = wording.split(',', 1);
  const general =
    !isConditional(wording) &&
    !/(?<!\b(?:ask|wait)\w* )\bfor\b/i.test(bounds.length > 0 ? wording : opening) &&
    !scope.some((title) => CASE.test(title));
  if (general) {
    for (const { binding, parameter, side, value } of bounds)
      stances.push({
        matter: `${binding.name} ${parameter} ${side} ${qualifiers(directive)}`,
        position: value,
      });
    if (guard?.kind === 'confirmation' && !guard.qualified && guard.tools.length === 1)
      stances.push(
        ...guard.tools.map(({ name }) => ({ matter: `confirm ${name}`, position: 'must' })),
      );
    if (guard?.kind === 'count' && guard.atMost === 0)
      stances.push(
        ...guard.tools.map(({ name }) => ({ matter: `call ${name}`, position: 'never' })),
      );
    if (force === 'must' && !guard)
      stances.push(
        ...mentionsIn(directive).map(({ name }) => ({ matter: `call ${name}`, position: 'must' })),
      );
    stances.push(...waives.map(({ name }) => ({ matter: `confirm ${name}`, position: 'never' })));
  }
  // Under different headings, the same words may be about different things.
  const place = [
    describes?.name,
    ...topicsOf(scope.join(' ')).filter((topic) => !GENERAL_HEADING.has(topic)),
  ].join(' ');
  const [quantity, another] = quantitiesIn(wording);
  if (
    quantity &&
    !another &&
    force !== 'may' &&
    (force === 'never') === (quantity.side === 'above')
  )
    stances.push({
      matter: `${place}: at most ${gist(`${quantity.before} ${quantity.after}`)}`,
      position: quantity.value,
    });
  else if (force !== 'may' && gist(wording) !== '')
    stances.push({ matter: `${place}: ${gist(wording)}`, position: force });
  return stances;
}

function gist(wording: string): string {
  const words = splitWords(wording.replace(/^\w+: /, ''));
  return words
    .filter((word) => !DISPENSABLE.has(word))
    .map(termOf)
    .join(' ');
}

/** Who or what a limit is for, where a sentence starts by saying so: "Managers can refund up to". */
function qualifiers({ wording, scope }: Directive): string {
  const subject = /^(.*?)\b(?:can|may|get|are allowed)\b/i.exec(wording)?.[1] ?? '';
  const heading =
    scope.find((title) => /\b(?:tier|plan|member|customer|user)s?\b/i.test(title)) ?? '';
  return topicsOf(`${subject} ${heading}`)
    .filter((topic) => !/^(?:refund|pay|transfer|amount)$/.test(topic))
    .join(' ');
}

function diagnose(
  later: Directive,
  earlier: Directive,
  before: Stance['position'],
  now: Stance['position'],
): Diagnostic {
  const { name } = later.agent;
  const limits = typeof now === 'number';
  return {
    message: limits
      ? `${name} is given two limits for the same thing: ${String(before)} and ${String(now)}`
      : `${name} is told both to do and not to do the same thing`,
    span: later.span,
    label: describe(now),
    help: 'keep one of the two, or say in each when it applies',
    subject: { agent: name },
    confidence: 'medium',
    related: [{ span: earlier.span, message: describe(before) }],
  };
}

function describe(position: Stance['position']): string {
  if (typeof position === 'number') return `the limit is ${String(position)} here`;
  return position === 'must' ? 'required here' : 'ruled out here';
}
