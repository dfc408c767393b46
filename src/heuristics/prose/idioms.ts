/** Turns of phrase, each with the plain words that the readers of frames and conditions know. */
const IDIOMS: readonly (readonly [RegExp, string])[] = [
  [/\bahead of\b/i, 'before'],
  [/\b(?:as long as|so long as|on condition that|provided that)\b/i, 'only if'],
  [
    /\b(?:hold off(?: on)?|wait (?:to|with)|under no circumstances (?:should|may|must) you)\b/i,
    'do not',
  ],
  [/\b(?:is|are) (?:subject to|conditional on|contingent on|gated on)\b/i, 'requires'],
  [/\bit is (?:mandatory|essential|required|important|critical) (?:to|that you)\b/i, 'you must'],
  [
    /\b(?:a )?human[- ]in[- ]the[- ]loop\b|\b(?:the |a )?(?:green light|thumbs[- ]up)\b/i,
    'approval',
  ],
  [/\b(?:on your own(?: initiative| authority)?|unilaterally|autonomously)\b/i, 'without approval'],
  [/\bfor (?:an? )?un(verified|authenticated) (\w+)/i, 'unless the $2 is $1'],
  [/\bwho (has|have|is|are) not\b/i, 'unless it $1'],
  [/\b(roll|back|shut)(?:s|ing|ed)? (back|up|down)\b/i, '$1$2'],
  [/\b(?:must|ha(?:s|ve) to) (?:pass|go through) (?=\S+_|an? )/i, 'requires '],
  [
    /\b(?:is|are) (?:blocked|prohibited|forbidden|not (?:allowed|permitted)) (?=until|unless|without)/i,
    'may not proceed ',
  ],
  [/^([\w ]{1,40}): ([\w' ]{1,40}) (?:required|needed)$/i, '$1 requires $2'],
  [/\bbe cleared (?:with|by)\b/i, 'be approved by'],
  [/\b(that|which) (?:still|already) /i, '$1 '],
  [
    /\bmust (?:go|be sent|be escalated) to (?:an?|the) \w+ for (?=approval|sign-?off)/i,
    'requires ',
  ],
  [
    /\bmust be (?:screened|checked|verified|validated) (?:with|by|using) (\S+) (?:first|beforehand)\b/i,
    'requires $1',
  ],
  [/(?<!\b(?:if|when|that|which)) (the \w+ has) not (approved|confirmed)$/i, ' unless $1 $2'],
];

export function inPlainWords(wording: string): string {
  return IDIOMS.reduce((text, [idiom, plain]) => text.replace(idiom, plain), wording);
}
