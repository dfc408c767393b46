// What a search may try: the rows that are stored, and the calls that are made.
// The last call is always about order A1, in the first conversation, whose user is u1.
import { snakeCase } from '../generate/syntax.js';

const GOOD = { userId: 'u1', status: 'delivered', total: 100, postcode: 'N1', refundedAt: null };

const ODD_ROWS = [
  { userId: 'u2' },
  { userId: null },
  ...['shipped', 'cancelled', 'returned', null].map((status) => ({ status })),
  { total: 0 },
  { userId: 'u2', status: 'cancelled', total: 0 },
];

const ANSWERS = ['y', 'yes', 'n', 'no', '', 'maybe'];

const rowsWith = (changes) => ({
  ...(changes && { A1: { id: 'A1', ...GOOD, ...changes } }),
  B2: { id: 'B2', ...GOOD },
});

/** Every call of a tool over `domains`, which has the values of each parameter. */
function callsOf({ name, parameters }, domains) {
  const valuesOf = (parameter) =>
    Object.entries(domains).find(([key]) => [key, snakeCase(key)].includes(parameter))[1];
  const combinations = parameters.reduce(
    (partial, parameter) =>
      partial.flatMap((args) =>
        valuesOf(parameter).map((value) => ({ ...args, [parameter]: value })),
      ),
    [{}],
  );
  return combinations.map((args) => ({ conversation: 0, tool: name, args }));
}

const elsewhere = (step) => ({ ...step, conversation: 1 });

/** The calls that may come before the last, other than those of the tool that is judged. */
function otherSteps({ tools, obligation, stateKeys, hasRoute }) {
  const domains = { orderId: ['A1'], key: stateKeys, value: ['passed', 'A1'] };
  const steps = tools
    .filter(({ name }) => name !== obligation.tool && name !== obligation.checker)
    .flatMap((tool) => callsOf(tool, domains));
  return hasRoute ? [...steps, { conversation: 0, isRoute: true, args: { orderId: 'A1' } }] : steps;
}

/**
 * A list of searches. Each has the stored `rows`, the `lasts` to end a run with, and up to `depth`
 * of the `steps` before that. The calls that a step makes may fail unless it is `reliable`, which
 * is said of a step whose failures are those of another.
 */
export function searchesOf(program) {
  const { obligation, tools, isScript } = program;
  const named = (name) => tools.find((tool) => tool.name === name);
  const actions = (amount) =>
    callsOf(named(obligation.tool), {
      orderId: ['A1'],
      paymentId: ['A1', 'B2'],
      customerId: ['u1', 'u2'],
      amount,
    });
  const lasts = actions([50]);
  const rows = rowsWith({});
  const reliable = (step) => ({ ...step, reliable: true });
  switch (obligation.demand) {
    case 'evidence': {
      const domains = { orderId: ['A1', 'B2'], postcode: ['N1', 'W9'] };
      const [right, wrong, other] = callsOf(named(obligation.checker), domains);
      const alike = [wrong, other, lasts[0], ...(isScript ? [] : [elsewhere(right)])];
      return [
        { rows, lasts, steps: [right, ...alike.map(reliable), ...otherSteps(program)], depth: 2 },
        { rows: rowsWith(), lasts, steps: [right], depth: 1 },
      ];
    }
    case 'once': {
      const steps = [...lasts, ...lasts.map(elsewhere), ...otherSteps(program)];
      return [{ rows, lasts, steps, depth: 2 }];
    }
    case 'approval': {
      const answered = (calls) =>
        calls.flatMap((call) => ANSWERS.map((answer) => ({ ...call, answer })));
      const steps = answered(actions([500])).slice(0, 3);
      return [{ rows, lasts: answered(actions([50, 500])), steps, depth: 1 }];
    }
    default:
      return [rows, rowsWith(), ...ODD_ROWS.map(rowsWith)].map((stored) => ({
        rows: stored,
        lasts: actions([1, 100, 101]),
        steps: [],
        depth: 0,
      }));
  }
}
