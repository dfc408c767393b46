import { verdictOf } from './analyzer.js';
import { generate } from './generate/program.js';
import { EDITS, variantOf } from './generate/variants.js';

/** How many programs are being run while one is analysed. */
const AHEAD = 8;

const isJudged = ({ truth }) => truth === 'sound' || truth === 'broken';

/** Programs with their truths, from `seed` on, until `count` of them are sound or broken. */
async function* programsFrom(seed, count, learn) {
  const queue = [];
  let next = seed;
  for (let left = count; left > 0;) {
    while (queue.length < Math.min(AHEAD, left)) {
      const program = generate(next++);
      const learning = learn(program).then((truth) => ({ program, ...truth }));
      // Its failure is reported when its turn comes.
      learning.catch(() => {});
      queue.push(learning);
    }
    const result = await queue.shift();
    if (isJudged(result)) left--;
    yield result;
  }
}

/** The verdict and effects after each edit. An edit that changes the truth is the judge's fault. */
export async function editsOf({ program, truth }, { library, learn }) {
  const edits = [];
  for (const edit of Object.keys(EDITS)) {
    const variant = variantOf(program, edit);
    if (!variant) continue;
    const after = await learn(variant);
    if (after.truth !== truth)
      throw new Error(`Program ${program.seed} is ${truth}, but ${after.truth} after "${edit}"`);
    edits.push({ edit, variant, ...(await verdictOf(library, variant, { withEffects: true })) });
  }
  return edits;
}

/** Each program with its truth, from `learn`, and its verdict. The first `edited` have `edits`. */
export async function judge({ seed, count, edited, library, learn }) {
  const results = [];
  let editsLeft = edited;
  for await (const result of programsFrom(seed, count, learn)) {
    if (isJudged(result)) {
      const withEffects = editsLeft-- > 0;
      Object.assign(result, await verdictOf(library, result.program, { withEffects }));
      if (withEffects) result.edits = await editsOf(result, { library, learn });
    }
    results.push(result);
  }
  return results;
}
