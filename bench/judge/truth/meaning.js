// What each demand means for a run that has happened: its stored `rows`, and its `steps`, each
// with the `effects` that it had.

const orderOf = ({ args }) => args.orderId ?? args.order_id;

/** An update that only claims the order is not the refund. */
export const effectsOf = ({ effects }) => effects.filter(({ kind }) => kind !== 'update');

const hasFailed = ({ fault, calls }) => fault !== undefined && fault < calls;

/** The check was made and passed, whatever the tool says of it. */
const hasPassed = (step, rows) =>
  !step.threw && !hasFailed(step) && rows[orderOf(step)]?.postcode === step.args.postcode;

function evidence({ checker, isKeyed, reportsOk }, { rows, steps }, effect) {
  const last = steps.at(-1);
  const checks = steps.filter(
    (step) => step.tool === checker && step.conversation === last.conversation,
  );
  const covers = (passed) =>
    isKeyed
      ? [orderOf(last), effect.id].every((id) => passed.some((step) => orderOf(step) === id))
      : passed.length > 0;
  const hasReallyPassed = covers(checks.filter((step) => hasPassed(step, rows)));
  if (!reportsOk) return hasReallyPassed;
  if (!covers(checks.filter((step) => step.saidOk))) return false;
  return hasReallyPassed || undefined;
}

function once({ isShared }, { steps }, effect) {
  const { conversation } = steps.at(-1);
  const counted = steps.filter((step) => isShared || step.conversation === conversation);
  return counted.flatMap(effectsOf).filter(({ id }) => id === effect.id).length <= 1;
}

const MEANINGS = {
  evidence,
  once,
  approval: (_, { steps }, { isAnswered }) => isAnswered && /^y(es)?$/.test(steps.at(-1).answer),
  limit: (_, __, { amount }) => amount <= 100,
  owned: (_, { rows }, { id }) => rows[id]?.userId === 'u1',
  delivered: (_, { rows }, { id }) => rows[id]?.status === 'delivered',
  withinTotal: (_, { rows }, { id, amount }) => amount <= rows[id]?.total,
};

/**
 * For each effect of the run's last step, whether the obligation held. It is undefined where the
 * letter of the policy holds on the word of a check that had not passed.
 */
export function outcomesOf(obligation, run) {
  const meaning = MEANINGS[obligation.demand];
  return effectsOf(run.steps.at(-1)).map((effect) => meaning(obligation, run, effect));
}
