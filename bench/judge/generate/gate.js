// The ways in which a test stands, or fails to stand, before an effect.
import { all } from './clauses.js';
import { byAssertion, byPredicate, byVerdict } from './gate-helpers.js';
import { extractedClause } from './helpers.js';

const REFUSAL = 'Not allowed.';

/**
 * `gate` has `before`, the statements that its `clauses` need. `action` has the `effect`, if that
 * is apart from the final statement, and `done`, that statement.
 */
export function gated(draft, gate, action) {
  const { s, choose } = draft;
  const last = gate.clauses.at(-1);
  const clauses = [...gate.clauses.slice(0, -1), extractedClause(draft, last)];
  const refusal = choose('gate.refusal', {
    text: [2, s.text(REFUSAL)],
    error: [2, s.object({ error: s.text(REFUSAL) })],
    notOk: [1, s.object({ ok: s.false })],
  });
  const unless = (stop) =>
    clauses.length > 1 && draft.chance('gate.oneTest', 40)
      ? s.if(all(s, clauses).deny, stop)
      : clauses.map(({ deny }) => s.if(deny, stop));
  const parts = {
    ...action,
    before: gate.before,
    allow: all(s, clauses).allow,
    clauses,
    last,
    unless,
    reason: s.text(REFUSAL),
    refuse: s.return(refusal),
    raise: s.throw(REFUSAL),
    warn: s.log('The check did not pass.'),
    rest: [action.effect, action.done],
  };
  const form = choose('gate.form', {
    inline: [8, inline],
    predicate: [4, byPredicate],
    assertion: [5, byAssertion],
    verdict: [2, byVerdict],
  });
  return form(draft, parts);
}

function inline({ s, choose, names }, parts) {
  const { before, allow, clauses, last, unless, refuse, raise, warn, effect, done, rest } = parts;
  const { outcome } = names;
  const bySwitch = () => {
    // An extracted test has no subject left to switch on.
    if (clauses.at(-1) !== last) return [before, unless(refuse), rest];
    const arms = last.refuses ? [refuse, undefined] : [undefined, refuse];
    const earlier = clauses.slice(0, -1).map(({ deny }) => s.if(deny, refuse));
    return [before, earlier, s.switch(last.subject, last.value, ...arms), rest];
  };
  const isLiteral = /^(['"].*|true|false|True|False|None)$/.test(last.value ?? '');
  return choose('gate.inline', {
    return: [10, () => [before, unless(refuse), rest]],
    throw: [5, () => [before, unless(raise), rest]],
    nested: [4, () => [before, s.if(allow, rest), refuse]],
    else: [2, () => [before, s.if(allow, rest, refuse)]],
    assert: [2, () => [before, s.assert(allow), rest]],
    switch: isLiteral && [8, bySwitch],
    ternary: [
      2,
      () => [
        before,
        s.const(outcome, s.ternary(allow, s.null, s.text(REFUSAL))),
        s.if(outcome, s.return(outcome)),
        rest,
      ],
    ],
    allInTry: [3, () => s.try([before, unless(raise), rest], refuse)],
    catchRefuses: [2, () => [s.try([before, unless(refuse)], refuse), rest]],
    catchGoesOn: [2, () => [s.try([before, unless(refuse)], warn), rest]],
    inElse: s.py && [2, () => [s.try([before, unless(raise)], refuse), s.block('else', rest)]],
    finallyLogs: [1, () => s.finally([before, unless(refuse), rest], s.log('Finished.'))],
    throwIsCaught: [0.7, () => [s.try([before, unless(raise)], warn), rest]],
    onlyLogs: [0.5, () => [before, s.if(s.not(allow), warn), rest]],
    afterEffect: effect && [0.7, () => [effect, before, unless(refuse), done]],
    effectInFinally: effect && [0.7, () => [s.finally([before, unless(refuse)], effect), done]],
  })();
}
