// Where state lives. A home has a `holder` object, unless it is a bare variable.
import { classOf } from './classes.js';
import { placeOf } from './places.js';

/** `first` is the state's first value, or undefined if the field starts out missing. */
export function homeOf(draft, first) {
  const { choose, names, context, isScript } = draft;
  const fields = first === undefined ? {} : { [names.field]: first };
  const shared = isScript ? 6 : 0.4;
  return choose('state.home', {
    context: context && [9, () => inContext(draft, fields)],
    contextAlias: context && [3, () => aliased(draft, inContext(draft, fields))],
    contextPart: context && [2, () => inContextPart(draft, fields)],
    closureVariable: [3, () => inVariable(draft, first, 'nonlocal')],
    closureObject: [1.5, () => inObject(draft, fields, 'entry')],
    closureInstance: [3, () => inInstance(draft, fields, 'entry')],
    fromDefaults: [1.5, () => fromDefaults(draft, fields)],
    moduleVariable: [shared, () => inVariable(draft, first, 'global')],
    moduleObject: [shared, () => inObject(draft, fields, 'state')],
    moduleInstance: [shared, () => inInstance(draft, fields, 'state')],
    moduleObjectReset: first !== undefined && [0.3, () => resetAtStart(draft, fields)],
    conversationMap: !isScript && [3.5, () => inMap(draft, fields)],
  })();
}

function inContext(draft, fields) {
  Object.assign(draft.contextFields, fields);
  return { holder: draft.context.value, hasItems: draft.context.hasItems };
}

function inContextPart(draft, fields) {
  const { s, names } = draft;
  const { holder, hasItems } = inContext(draft, { [names.state]: s.object(fields) });
  const part = hasItems ? `${holder}["${names.state}"]` : `${holder}.${names.state}`;
  return { holder: part, hasItems: s.py };
}

/** Each tool first looks the holder up, and keeps it in a local. */
function aliased({ names, locals }, home, lookup = () => home.holder) {
  locals.add(names.state);
  return { ...home, holder: names.state, lookup };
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

function fromDefaults(draft, fields) {
  const { s, choose, names } = draft;
  const { defaults } = names;
  const constant = s.const(defaults, s.object(fields));
  const [declaration, code] = choose('state.copied', {
    shallowly: [3, [constant, s.ts ? `{ ...${defaults} }` : `dict(${defaults})`]],
    deeply: [2, [constant, `${s.ts ? 'structuredClone' : 'copy.deepcopy'}(${defaults})`]],
    never: [0.5, [constant, defaults]],
    byFactory: [3, [s.function(defaults, [], s.return(s.object(fields))), `${defaults}()`]],
  });
  draft.declare('state', defaults, declaration);
  return { ...declareHolder(draft, 'entry', code), hasItems: s.py };
}

function resetAtStart(draft, fields) {
  const home = inObject(draft, fields, 'state');
  draft.opening.push(placeOf(draft, home).assign(fields[draft.names.field]));
  return home;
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
  const { states, stateFor } = names;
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
  const isKeyed = draft.chance('state.keyedByConversation', 92);
  const lookup = (id = draft.supplied('conversationId')) =>
    `${stateFor}(${isKeyed ? id : s.text('default')})`;
  return aliased(draft, { hasItems: s.py, isImportable: true }, lookup);
}
