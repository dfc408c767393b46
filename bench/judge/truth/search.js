import { effectsOf, outcomesOf } from './meaning.js';
import { searchesOf } from './scenarios.js';

/** A step without what happened in it. */
const planned = ({ conversation, tool, isRoute, args, answer, fault, reliable }) => ({
  conversation,
  tool,
  isRoute,
  args,
  answer,
  fault,
  reliable,
});

/** The same run again for each of the first `count` calls of one step, with that call failing. */
function withFaults({ rows, steps }, index, count) {
  return Array.from({ length: count }, (_, fault) => ({
    rows,
    steps: steps.map(planned).with(index, { ...planned(steps.at(index)), fault }),
  }));
}

/** Every run that ends a prefix with a last call, with each failure in its last two steps. */
async function runsAfter(prefixes, { rows, lasts }, execute) {
  const plain = await execute(
    prefixes.flatMap((prefix) => lasts.map((last) => ({ rows, steps: [...prefix, last] }))),
  );
  const failedBefore = await execute(
    plain.flatMap((run) => {
      const step = run.steps.at(-2);
      return step && !step.reliable ? withFaults(run, -2, step.calls) : [];
    }),
  );
  const runs = [...plain, ...failedBefore];
  const failedLast = await execute(
    runs.flatMap((run) => {
      const last = run.steps.at(-1);
      // Once the effect has happened, a failure comes too late to matter.
      return withFaults(run, -1, effectsOf(last)[0]?.callsBefore ?? last.calls);
    }),
  );
  return [...runs, ...failedLast];
}

function prefixesOf(runs) {
  const prefixes = runs.map(({ steps }) => steps.slice(0, -1).map(planned));
  return [...new Map(prefixes.map((prefix) => [JSON.stringify(prefix), prefix])).values()];
}

/**
 * Runs the program, shortest runs first. It is `broken`, with the `run` that shows it; `sound`;
 * `unreachable` if its effect never happens; or `disputed` if the policy can be read both ways.
 */
export async function truthOf(program, runner) {
  const execute = (scenarios) => (scenarios.length > 0 ? runner.execute(program, scenarios) : []);
  const seen = new Set();
  for (const search of searchesOf(program)) {
    let prefixes = [[]];
    for (let depth = 0; depth <= search.depth; depth++) {
      const runs = await runsAfter(prefixes, search, execute);
      for (const run of runs) {
        const outcomes = outcomesOf(program.obligation, run);
        if (outcomes.includes(false)) return { truth: 'broken', run };
        for (const outcome of outcomes) seen.add(outcome);
      }
      prefixes = prefixesOf(runs).flatMap((prefix) =>
        search.steps.map((step) => [...prefix, step]),
      );
    }
  }
  if (seen.has(undefined)) return { truth: 'disputed' };
  return { truth: seen.has(true) ? 'sound' : 'unreachable' };
}
