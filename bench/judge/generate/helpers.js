import { holds } from './clauses.js';
import { joined } from './syntax.js';
import { freeWords, mentions } from './words.js';

export const awaits = (body) => /\bawait\b|\basyncio\./.test(joined(body));

/** Python must be told that an assignment is to a variable outside the function. */
export function withScope({ s, variable }, body) {
  const assigns =
    s.py && variable && new RegExp(`^ *${variable.name} [+|]?= `, 'm').test(joined(body));
  return assigns ? [`${variable.scope} ${variable.name}`, body] : body;
}

/**
 * Declares a function that takes the locals which its body uses. `start` calls it, and `call`
 * also waits for it. One that uses a bare state variable has to stay beside the tools.
 */
export function helper(draft, name, body, { isAsync = false, style = 'function' } = {}) {
  const { s, names, variable } = draft;
  const used = freeWords(s, body);
  const parameters = [...draft.locals].filter((local) => used.has(local));
  const waits = isAsync || awaits(body);
  const group = usesVariable(draft, body) ? 'tools' : 'helpers';
  const scoped = withScope(draft, body);
  if (group === 'tools') variable.users.push(name);
  let callee = name;
  if (style === 'method' && group === 'helpers') {
    const method = s.method(name, parameters, scoped, waits);
    draft.declare(group, names.Service, s.block(`class ${names.Service}`, method));
    draft.declare(group, names.service, s.const(names.service, s.new(names.Service)));
    callee = `${names.service}.${name}`;
  } else if (style === 'arrow') {
    const head = `${waits ? 'async ' : ''}(${s.parameters(parameters)}) =>`;
    draft.declare(group, name, s.const(name, s.block(head, scoped)));
  } else {
    draft.declare(group, name, s.function(name, parameters, scoped, waits));
  }
  const start = `${callee}(${parameters.join(', ')})`;
  return { start, call: waits ? `await ${start}` : start };
}

function usesVariable({ variable }, body) {
  return variable !== undefined && variable.users.some((name) => mentions(body, name));
}

export const extractedEffect = (draft, body) =>
  draft.extracted === 'effect' ? draft.s.do(helper(draft, draft.names.effect, body).call) : body;

export const extractedBody = (draft, body) =>
  draft.extracted === 'body' ? draft.s.return(helper(draft, draft.names.body, body).call) : body;

export function extractedClause(draft, clause) {
  if (draft.extracted !== 'condition') return clause;
  const { s, names } = draft;
  return holds(s, helper(draft, names.condition, s.return(clause.allow)).call);
}
