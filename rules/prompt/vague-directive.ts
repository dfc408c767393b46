import type { Directive } from '../../src/model/directive.js';
import type { Rule } from '../rule.js';
import {
  directivesByAgent,
  listNames,
  oncePerPlace,
  unwatchedTools,
  wholePrompt,
} from './prose.js';

const OPEN_MANDATE = new RegExp(
  [
    "\\b(?:resolve|fix|handle|solve|sort out|take care of|deal with) (?:the |their |any |all |every )?(?:(?:customer|user)(?:'s|s'|s)? )?(?:issue|problem|situation|complaint|matter)s?\\b",
    '\\b(?:do|use|take) (?:whatever|anything|everything) (?:\\w+ ){0,3}(?:takes|necessary|needed|need|best|fit)\\b',
    '\\btake (?:the |any |all )?(?:appropriate|necessary|suitable) (?:actions?|steps|measures)\\b',
    '\\b(?:actions?|steps|whatever) (?:that )?you (?:deem|think|consider|feel|judge)\\b',
    '\\b(?:make|keep) (?:the )?(?:customer|user)s? happy\\b|\\bby any means\\b|\\bat all costs\\b',
  ].join('|'),
  'i',
);
const DISCRETION =
  /\b(?:as (?:appropriate|needed|necessary|you see fit)|(?:when|where|if) (?:appropriate|warranted)|at your (?:own )?discretion|use your (?:own |best )?(?:judge?ment|discretion))\b/i;
const ACTING =
  /^(?:use your|act|proceed|handle|resolve)\b|\b(?:act|actions?|tools?|refunds?|credits?|compensat\w+|discounts?|delet\w+|cancel\w*|send|pay\w*|charge|transfer)\b/i;
const STYLE = /\b(?:tone|emoji|format\w*|markdown|humou?r|wording|language|length)\b/i;
const CRITERIA =
  /\b(?:if|when|unless|only|according to|following|polic(?:y|ies)|criteria|within|below|above|by (?!any)\w+ing|before|after)\b|\d|:$/i;

export const rule: Rule = {
  id: 'vague-directive',
  severity: 'note',
  check: ({ model }) =>
    oncePerPlace(
      [...directivesByAgent(model)].flatMap(([agent, directives]) => {
        const guarded = new Set(directives.map(({ guard }) => guard?.tools ?? []));
        const limited = directives.flatMap(({ bounds }) => bounds.map(({ binding }) => binding));
        const bounded = new Set([...guarded, limited].flat());
        const tools = unwatchedTools(agent).filter((tool) => !bounded.has(tool));
        const vague = directives.find(isVague);
        if (tools.length === 0 || vague === undefined || wholePrompt(agent) === undefined)
          return [];
        return {
          message: `${agent.name} is left to decide, with no criteria, when to use ${listNames(tools)}`,
          span: vague.span,
          label: 'says nothing of when, or how far',
          help: `say in which cases ${listNames(tools)} may be used, and up to what limit`,
          subject: { agent: agent.name },
          confidence: 'medium',
        };
      }),
    ),
};

function isVague({ wording, sentence, force, describes }: Directive): boolean {
  if (describes || force === 'never' || sentence.endsWith(':') || STYLE.test(wording)) return false;
  const mandate = OPEN_MANDATE.exec(wording);
  const addressed =
    mandate !== null &&
    (force === 'must' ||
      /^$|\b(?:your?|just|and|take|do)\b/i.test(wording.slice(0, mandate.index)));
  const vague = addressed || (DISCRETION.test(wording) && ACTING.test(wording));
  return vague && !CRITERIA.test(wording.replace(DISCRETION, ''));
}
