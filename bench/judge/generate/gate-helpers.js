// Gates whose test is in another function, and the ways in which its answer is used or lost.
import { helper } from './helpers.js';

/** Makes the gate's helper. Some of its uses make sense only if it is asynchronous. */
function gateHelper(draft, name, body) {
  const { s, choose, chance } = draft;
  const style = choose('gate.helper', { function: 5, arrow: s.ts && 2, method: 2 });
  return (isAsync = chance('gate.async', 40)) => helper(draft, name, body, { isAsync, style });
}

/** Other work to wait for beside the check. */
function sideTask(draft) {
  return helper(draft, draft.names.note, draft.s.log('A request came in.'), { isAsync: true })
    .start;
}

const together = (s, ...tasks) =>
  s.ts ? `await Promise.all([${tasks.join(', ')}])` : `await asyncio.gather(${tasks.join(', ')})`;

const settled = (s, ...tasks) =>
  s.ts
    ? `await Promise.allSettled([${tasks.join(', ')}])`
    : together(s, ...tasks, 'return_exceptions=True');

export function byPredicate(draft, { before, allow, unless, refuse, rest }) {
  const { s, choose, names } = draft;
  const { outcome } = names;
  const body = choose('gate.predicate.body', {
    expression: [3, () => s.return(allow)],
    returns: [2, () => [unless(s.return(s.false)), s.return(s.true)]],
  })();
  const make = gateHelper(draft, names.predicate, [before, body]);
  const test = (code) => s.if(s.not(code), refuse);
  const stored = (code, target = outcome) => [s.const(target, code), test(outcome)];
  const first = s.ts ? `[${outcome}]` : `${outcome}, _`;
  const orElse = (value) => () => stored(`await ${make(true).start}.catch(() => ${value})`);
  const presumed = (value) => () => [
    s.let(outcome, value),
    s.try(s.do(`${outcome} = ${make().call}`), s.log('The check failed.')),
    test(outcome),
  ];
  const beside = (wait) => wait(s, make(true).start, sideTask(draft));
  const use = choose('gate.predicate', {
    tested: [10, () => test(make().call)],
    stored: [4, () => stored(make().call)],
    awaitedLater: [1, () => [s.const(outcome, make(true).start), test(`(await ${outcome})`)]],
    catchFalse: s.ts && [2, orElse('false')],
    catchTrue: s.ts && [1.5, orElse('true')],
    presumedFalse: [2, presumed(s.false)],
    presumedTrue: [1.5, presumed(s.true)],
    together: [2, () => stored(beside(together), first)],
    settled: [1, () => stored(beside(settled), first)],
    listIsTested: [0.5, () => stored(beside(together))],
    notAwaited: [2, () => test(make(true).start)],
    ignored: [0.5, () => s.do(make().call)],
  });
  return [use(), rest];
}

export function byAssertion(draft, { before, unless, refuse, raise, warn, effect, done, rest }) {
  const { s, choose, names } = draft;
  const { outcome } = names;
  const make = gateHelper(draft, names.assertion, [before, unless(raise)]);
  const call = () => s.do(make().call);
  const start = () => make(true).start;
  const task = () => (s.ts ? start() : `asyncio.create_task(${start()})`);
  const caught = (handler) => () => [s.do(`await ${start()}.catch(${handler})`), rest];
  const suppressed = (type) => () => [s.block(`with contextlib.suppress(${type})`, call()), rest];
  const rejected = s.ts
    ? `${outcome}[0].status === 'rejected'`
    : `isinstance(${outcome}[0], Exception)`;
  const acting = () => helper(draft, `${names.effect}2`, effect, { isAsync: true }).start;
  return choose('gate.assertion', {
    called: [14, () => [call(), rest]],
    catchRefuses: [4, () => [s.try(call(), refuse), rest]],
    catchRethrows: [2, () => [s.try(call(), [warn, raise]), rest]],
    catchGoesOn: [1, () => [s.try(call(), warn), rest]],
    exceptSameType: s.py && [0.5, () => [s.try(call(), warn, 'PermissionError'), rest]],
    exceptOtherType: s.py && [1.5, () => [s.try(call(), warn, 'ValueError'), rest]],
    suppress: s.py && [1, suppressed('Exception')],
    suppressOtherType: s.py && [1, suppressed('ValueError')],
    dotCatchIgnores: s.ts && [0.7, caught('() => {}')],
    dotCatchLogs: s.ts && [0.7, caught('console.error')],
    dotCatchRethrows: s.ts && [2, caught('(error) => { throw error; }')],
    dotThen: s.ts && [2, () => s.return(`${start()}.then(${s.block('async () =>', rest)})`)],
    notAwaited: [1, () => [s.do(start()), rest]],
    inBackground: [0.7, () => [s.do(s.ts ? `void ${start()}` : task()), rest]],
    awaitedLater: [2, () => [s.const(outcome, task()), s.do(`await ${outcome}`), rest]],
    together: [3, () => [s.do(together(s, start(), sideTask(draft))), rest]],
    settled: [1, () => [s.do(settled(s, start(), sideTask(draft))), rest]],
    settledAndTested: [
      2,
      () => [s.const(outcome, settled(s, start(), sideTask(draft))), s.if(rejected, refuse), rest],
    ],
    besideEffect: effect && [1, () => [s.do(together(s, start(), acting())), done]],
  })();
}

/** The helper answers with more than a boolean. */
export function byVerdict(draft, { before, unless, reason, refuse, rest }) {
  const { s, choose, names } = draft;
  const { outcome } = names;
  const asked = (no, yes, target = outcome) => {
    const body = [before, unless(s.return(no)), s.return(yes)];
    return s.const(target, gateHelper(draft, names.verdict, body)().call);
  };
  const object = () => asked(s.object({ ok: s.false, reason }), s.object({ ok: s.true }));
  const pair = (target) =>
    s.ts
      ? asked(`[false, ${reason}]`, '[true, null]', target && `[${target}]`)
      : asked(`False, ${reason}`, 'True, None', target && `${target}, _`);
  const word = () => asked(s.text('denied'), s.text('granted'));
  const [ask, deny] = choose('gate.verdict', {
    field: [5, [object, s.not(s.ts ? `${outcome}.ok` : `${outcome}["ok"]`)]],
    wholeObject: [0.8, [object, s.not(outcome)]],
    unpacked: [4, [() => pair(outcome), s.not(outcome)]],
    wholePair: [0.8, [pair, s.not(outcome)]],
    problem: [4, [() => asked(reason, s.null), outcome]],
    word: [3, [word, s.unequal(outcome, s.text('granted'))]],
    wordIsTrue: [0.6, [word, s.not(outcome)]],
  });
  return [ask(), s.if(deny, refuse), rest];
}
