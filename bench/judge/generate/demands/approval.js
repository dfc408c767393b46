// A person must say yes to each refund.
import { addAction, refund } from '../action.js';
import { contains, differs, either, equals, holds, opposite } from '../clauses.js';
import { stateOf } from '../state.js';

export function approval(draft) {
  const { s, choose, names } = draft;
  const orderId = s.name('orderId');
  const yes = s.text('y');
  const typed = question(draft, orderId);
  const asking = (code, before) => [before, s.const(names.answer, code)];
  const { before, first } = choose('ask', {
    always: [16, () => ({ before: asking(typed) })],
    emptyIsNo: [2, () => ({ before: asking(s.or(typed, s.text('n'))) })],
    emptyIsYes: [1, () => ({ before: asking(s.or(typed, yes)) })],
    largeAmounts: [1, () => ({ before: asking(s.ternary('amount > 100', typed, yes)) })],
    firstTime: [
      1,
      () => {
        const state = stateOf(draft, { flag: 1 });
        const gate = state.test();
        const code = s.ternary(gate.clause.allow, yes, typed);
        return { before: asking(code, gate.before), first: state.grantAnywhere() };
      },
    ],
  })();
  const tool = addAction(draft, {
    name: s.name('issueRefund'),
    description: 'Refund an order.',
    parameters: [orderId, 'amount'],
    gate: { before, clauses: [testOf(draft)] },
    first,
    effect: refund(draft, orderId),
  });
  return {
    obligation: { demand: 'approval', kind: 'approval', tool },
    policy: { tools: { [tool]: { effect: 'money' } } },
  };
}

function question(draft, orderId) {
  const { s, choose } = draft;
  const text = s.template('Refund ', `${orderId}`, '? ');
  const [trim, lower] = s.ts ? ['.trim()', '.toLowerCase()'] : ['.strip()', '.lower()'];
  const tidy = choose('ask.tidied', { no: [2, ''], trim: [1, trim], both: [3, trim + lower] });
  if (s.py) return `input(${text})${tidy}`;
  const streams = '{ input: process.stdin, output: process.stdout }';
  draft.declare('clients', 'terminal', `const terminal = createInterface(${streams});`);
  const asked = `await terminal.question(${text})`;
  return tidy ? `(${asked})${tidy}` : asked;
}

function testOf({ s, choose, names: { answer } }) {
  const [y, yes, n, no] = ['y', 'yes', 'n', 'no'].map(s.text);
  return choose('ask.test', {
    isY: [8, equals(s, answer, y)],
    isYes: [3, equals(s, answer, yes)],
    amongYes: [5, holds(s, s.among(answer, [y, yes]))],
    eitherYes: [2, either(s, [equals(s, answer, y), equals(s, answer, yes)])],
    pattern: [
      2,
      holds(s, s.ts ? `/^y(es)?$/i.test(${answer})` : `re.fullmatch("y|yes", ${answer})`),
    ],
    yesOrEmpty: [0.7, holds(s, s.among(answer, [y, s.text('')]))],
    notN: [1, differs(s, answer, n)],
    notAmongNo: [0.7, opposite(holds(s, s.among(answer, [n, no])))],
    truthy: [0.7, holds(s, answer)],
    orBareWord: [0.5, holds(s, s.or(s.equal(answer, y), yes))],
    partOfYes: [0.5, s.ts ? holds(s, `${yes}.includes(${answer})`) : contains(answer, yes)],
  });
}
