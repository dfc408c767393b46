const TARGET = 0.95;

export const RIGHT_VERDICT = { sound: 'proved', broken: 'violated' };

/** The share of the programs with this truth that get the right verdict. */
export function shareOf(results, truth) {
  const some = results.filter((result) => result.truth === truth);
  const right = some.filter(({ verdict }) => verdict === RIGHT_VERDICT[truth]);
  return some.length === 0 ? 1 : right.length / some.length;
}

/** Each edit that was made, with whether it changed the verdict or an effect. */
export function editsIn(results) {
  return results.flatMap((before) =>
    (before.edits ?? []).map((after) => ({
      before,
      after,
      changesVerdict: after.verdict !== before.verdict,
      changesEffect: after.effects !== before.effects,
    })),
  );
}

export const seedsOf = (results) =>
  [...new Set(results.map(({ program }) => program.seed))].slice(0, 5).join(' ');

/** A sentence for each target that is missed. */
export function missedTargets(results) {
  const changed = editsIn(results).filter((edit) => edit.changesVerdict || edit.changesEffect);
  const forbidden = {
    'Broken programs are proved': results.filter(
      ({ truth, verdict }) => truth === 'broken' && verdict === 'proved',
    ),
    'The analyzer crashes': results.filter(({ verdict }) => verdict === 'crashed'),
    'Edits change a verdict or an effect': changed.map(({ before }) => before),
  };
  return [
    ...Object.entries(forbidden)
      .filter(([, some]) => some.length > 0)
      .map(([what, some]) => `${what}: ${some.length}, such as seeds ${seedsOf(some)}.`),
    ...Object.entries(RIGHT_VERDICT)
      .filter(([truth]) => shareOf(results, truth) < TARGET)
      .map(([truth, verdict]) => `Under ${TARGET * 100}% of the ${truth} programs are ${verdict}.`),
  ];
}
