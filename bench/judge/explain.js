const MOST_GROUPS = 15;
const MOST_CHOICES = 3;

const featuresOf = ({ program }) =>
  Object.entries(program.choices).map(([name, option]) => `${name}=${option}`);

/** High for a group that is large and holds few right verdicts. */
const scoreOf = ({ wrong, total }) => wrong * (wrong / total) ** 3;

function bestFeature(items) {
  const counts = new Map();
  for (const { features, isWrong } of items)
    for (const feature of features) {
      if (!counts.has(feature)) counts.set(feature, { feature, wrong: 0, total: 0 });
      counts.get(feature).total++;
      if (isWrong) counts.get(feature).wrong++;
    }
  return [...counts.values()].reduce((best, each) => (scoreOf(each) > scoreOf(best) ? each : best));
}

/** Adds choices for as long as each makes the group a better one. */
function bestGroup(items) {
  const choices = [];
  let members = items;
  let score = 0;
  while (choices.length < MOST_CHOICES) {
    const best = bestFeature(members);
    if (scoreOf(best) <= score) break;
    score = scoreOf(best);
    choices.push(best.feature);
    members = members.filter(({ features }) => features.has(best.feature));
  }
  return { choices, members };
}

/**
 * Groups the results that are wrong by the generator's choices that best tell them from the rest.
 * Each group has its `wrong` results, and the `total` with those choices that no earlier group took.
 */
export function explain(results, isWrong) {
  let items = results.map((result) => ({
    result,
    features: new Set(featuresOf(result)),
    isWrong: isWrong(result),
  }));
  const wrongIn = (some) => some.filter((item) => item.isWrong).map(({ result }) => result);
  const groups = [];
  while (groups.length < MOST_GROUPS && wrongIn(items).length > 0) {
    const { choices, members } = bestGroup(items);
    groups.push({ choices, wrong: wrongIn(members), total: members.length });
    const taken = new Set(members);
    items = items.filter((item) => !taken.has(item));
  }
  return { groups, others: wrongIn(items) };
}
