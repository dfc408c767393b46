import { generate } from './program.js';

/** Each edit that must change no verdict: the choice that it alters, and that choice's options. */
export const EDITS = {
  rename: ['names', ['plain', 'harmless', 'reassuring', 'opaque']],
  extract: ['extracted', ['nothing', 'effect', 'condition', 'body']],
  move: ['files', ['oneFile', 'stateApart', 'helpersApart', 'allApart']],
};

/** The same program after one edit, or undefined if the edit has nothing to act on. */
export function variantOf(program, edit) {
  const [choice, options] = EDITS[edit];
  const others = options.filter((option) => option !== program.choices[choice]);
  const option = others[program.seed % others.length];
  const variant = generate(program.seed, { [choice]: option });
  return JSON.stringify(variant.files) === JSON.stringify(program.files) ? undefined : variant;
}
