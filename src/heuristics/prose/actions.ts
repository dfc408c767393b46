import type { Binding } from '../../model/tool.js';
import { wordSet } from '../../util/vocabulary.js';
import { splitWords } from '../words.js';
import { withoutSpeech } from './mood.js';
import { paraphrased } from './paraphrase.js';
import { acts } from './roles.js';
import { topicsOf } from './terms.js';
import type { Toolbox } from './toolbox.js';

/** Where a sentence stands, for the words in it that point elsewhere. */
export interface Setting {
  readonly box: Toolbox;
  readonly scope: readonly string[];
  /** The tool whose description the sentence is part of. */
  readonly describes?: Binding;
}

const MAX_SCOPE_WORDS = 8;
const DEED =
  '(?:actions?|operations?|changes?|modifications?|tools?|tool calls?|commands?|anything|steps?)';
const SEVERE = 'destructive|irreversible|permanent';
/** Which actions these are is the model's to judge, so they pick out no tool. */
const VAGUE = new RegExp(
  `\\b(?:dangerous|risky|high[- ](?:risk|impact|stakes)|sensitive|critical|important|major|significant) (?:\\w+ )?${DEED}`,
  'i',
);

/** Ways of naming tools by what they do, narrowest first. */
const CLASSES: readonly (readonly [RegExp, (box: Toolbox) => readonly Binding[]])[] = [
  [
    new RegExp(
      `\\b(?:financial|monetary) (?:transactions?|${DEED})|\\b(?:mov|spend)\\w* (?:any )?(?:money|funds)|\\b(?:money|funds) (?:leaves?|moves?|is (?:moved|sent))\\b|\\b(?:any|every|all) transactions?\\b`,
      'i',
    ),
    (box) => box.ofClass('money', ({ impact }) => impact.effect === 'money'),
  ],
  [
    new RegExp(`\\bdestructive ${DEED}|\\banything destructive`, 'i'),
    (box) =>
      box.ofClass('destructive', ({ impact }) => ['destructive', 'exec'].includes(impact.effect)),
  ],
  [
    new RegExp(
      `\\b(?:${SEVERE}) (?:\\w+ ){0,2}${DEED}|\\b${DEED} (?:that (?:is |are )?)?(?:${SEVERE}|cannot be (?:undone|reversed))`,
      'i',
    ),
    (box) => box.highImpact,
  ],
  [
    new RegExp(
      [
        `\\b${DEED} (?:that|which) (?:\\w+ )?(?:update|modif|change|write|alter|affect|mutate|ha(?:s|ve) side)`,
        `\\b(?:write|mutating|state-changing|consequential|account[- ]\\w+|account) ${DEED}`,
        '\\b(?:any|every|all|each) (?:actions?|operations?|changes?|modifications?|writes?|tools?|tool calls?)\\b(?! (?:to|of) (?:the|a|an) (?!account|database|system))',
        '\\b(?:tak|perform|execut)\\w+ (?:an )?actions?\\b|\\bmak\\w+ (?:a )?changes?$',
        '\\b(?:do|doing|chang\\w+|modify\\w*) anything\\b|(?:^|\\b(?:not|never) )act(?:ing)?$',
        '\\b(?:updat|modify|chang|writ)\\w* (?:to )?(?:the |any )?(?:database|data)$',
      ].join('|'),
      'i',
    ),
    (box) => box.acting,
  ],
];

const POINTING_WORDS = wordSet(`
  action actions agent ahead always api are be can cannot do does done following forward function
  further is it may must never not on only operation request should so that the them these they this
  to tool tools with you`);
const POINTING_VERB =
  /^(?:call|continu|do|execut|finaliz|go|invok|mak|mov|perform|proceed|run|submit|tak|us)(?:e|es|s|ed|[nt]?ing)?$/;

/** Whether a phrase names no action of its own: "proceeding", "this tool", "taking the action". */
export function pointsElsewhere(phrase: string): boolean {
  return splitWords(phrase).every((word) => POINTING_WORDS.has(word) || POINTING_VERB.test(word));
}

/** The tools that a phrase is about: by name, by class, by paraphrase, or by pointing at its surroundings. */
export function toolsOf(words: string, setting: Setting): readonly Binding[] {
  const { box, scope, describes } = setting;
  const phrase = withoutSpeech(words);
  if (phrase === undefined) return [];
  const named = box.named(phrase);
  if (named.length > 0) return named;
  if (pointsElsewhere(phrase)) return toolsInScope(setting);
  if (describes && /\bthis (?:tool|function|action|operation)\b/i.test(phrase)) return [describes];
  const members = CLASSES.find(([pattern]) => pattern.test(phrase.trim()))?.[1](box);
  const vague = members === box.acting && VAGUE.test(phrase);
  if (members && !vague) return describes ? [describes] : members;
  const tools = paraphrased(phrase, box, topicsOf(scope.join(' ')));
  // A description speaks of its own tool, though other tools' names may share its words.
  return describes ? tools.filter((tool) => tool === describes) : tools;
}

/** The tools that the nearest heading or label above a sentence is about. */
export function toolsInScope({ box, scope, describes }: Setting): readonly Binding[] {
  if (describes) return [describes];
  for (const [index, title] of scope.entries()) {
    if (title.split(' ').length > MAX_SCOPE_WORDS) continue;
    const named = box.named(title);
    const context = topicsOf(scope.slice(index + 1).join(' '));
    const tools = named.length > 0 ? named : paraphrased(title, box, context).filter(acts);
    if (tools.length > 0) return tools;
  }
  return [];
}
