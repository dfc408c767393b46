// Where state lives. A home has a `holder` object, unless it is a bare variable.
import { classOf } from './classes.js';

/** `first` is the state's first value, or undefined if the field starts out missing. */
export function homeOf(draft, first) {
  const { s, choose, names, context, isScript } = draft;
  const fields = first === undefined ? {} : { [names.field]: first };
  const shared = isScript ? 6 : 0.4;
  const home = choose('state.home', {
    context: context && [14, () => inContext(draft, fields)],
    closureVariable: [3, () => inVariable(draft, first, 'nonlocal')],
    closureObject: [2, () => inObject(draft, fields, 'entry')],
    closureInstance: [3, () => inInstance(draft, fields, 'entry')],
    moduleVariable: [shared, () => inVariable(draft, first, 'global')],
    moduleObject: [shared, () => inObject(draft, fields, 'state')],
    moduleInstance: [shared, () => inInstance(draft, fields, 'state')],
    conversationMap: !isScript && [4, () => inMap(draft, fields)],
  })();
  const { holder, hasItems } = home;
  const fieldOf = (code) => (hasItems ? `${code}["${names.field}"]` : `${code}.${names.field}`);
  const place = holder ? fieldOf(holder) : names.field;

  function orDefault(value) {
    if (s.ts) return `(${place} ?? ${value})`;
    if (!holder) return `(${place} or ${value})`;
    return hasItems
      ? `${holder}.get("${names.field}", ${value})`
      : `getattr(${holder}, "${names.field}", ${value})`;
  }

  return { open: () => [], ...home, place, fieldOf, orDefault };
}

function inContext(draft, fields) {
  Object.assign(draft.contextFields, fields);
  return { holder: draft.context.value, hasItems: draft.context.hasItems };
}

function inVariable(draft, first, scope) {
  const { s, names } = draft;
  const code = s.let(names.field, first ?? (s.ts ? 'undefined' : 'None'));
  draft.variable = { name: names.field, scope, users: [names.field] };
  if (scope === 'nonlocal') draft.hasLocalTools = true;
  const moduleGroup = draft.hasLocalTools ? 'agent' : 'tools';
  draft.declare(scope === 'nonlocal' ? 'entry' : moduleGroup, names.field, code);
  return {};
}

function declareHolder(draft, group, code) {
  const { s, names } = draft;
  draft.declare(group, names.state, s.const(names.state, code));
  if (group === 'entry') {
    draft.hasLocalTools = true;
    draft.locals.add(names.state);
  }
  return { holder: names.state, isImportable: group === 'state' };
}

function inObject(draft, fields, group) {
  const { s } = draft;
  return { ...declareHolder(draft, group, s.object(fields)), hasItems: s.py };
}

function inInstance(draft, fields, group) {
  const { s, names } = draft;
  const methods = [];
  // Written last, once the methods are known.
  draft.declare('state', names.State, () => classOf(draft, names.State, { fields, methods }));
  return { ...declareHolder(draft, group, s.new(names.State)), methods };
}

function inMap(draft, fields) {
  const { s, choose, names } = draft;
  const { states, state, stateFor } = names;
  const fresh = s.object(fields);
  const lookups = s.ts
    ? {
        has: [
          1,
          [s.if(`!${states}.has(id)`, `${states}.set(id, ${fresh});`), `return ${states}.get(id);`],
        ],
        get: [
          1,
          [
            `let found = ${states}.get(id);`,
            s.if('!found', [`found = ${fresh};`, `${states}.set(id, found);`]),
            'return found;',
          ],
        ],
      }
    : {
        has: [1, [s.if(`id not in ${states}`, `${states}[id] = ${fresh}`), `return ${states}[id]`]],
        setdefault: [1, `return ${states}.setdefault(id, ${fresh})`],
      };
  draft.declare('state', states, s.const(states, s.ts ? 'new Map<string, any>()' : '{}'));
  draft.declare('state', stateFor, s.function(stateFor, ['id'], choose('state.map', lookups)));
  draft.locals.add(state);
  const isKeyed = draft.chance('state.keyedByConversation', 92);
  const lookup = (id = draft.supplied('conversationId')) =>
    `${stateFor}(${isKeyed ? id : s.text('default')})`;
  const open = (id) => s.const(state, lookup(id));
  return { holder: state, hasItems: s.py, isImportable: true, open, lookup };
}
