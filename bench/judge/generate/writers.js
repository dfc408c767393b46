// Other code that writes the state, or looks as if it might.

/** Adds one such writer, or none. */
export function addWriter(draft, state) {
  const { s, choose, names, isScript } = draft;
  const { holder, hasItems, isImportable } = state.home;
  const orderId = s.name('orderId');
  const tool = (name, description, parameters, body) => () =>
    draft.addTool({
      name: s.name(name),
      description,
      parameters,
      body: [state.open(), body(), s.return(s.text('Saved.'))],
    });
  const store = (key) =>
    s.do(s.ts || hasItems ? `${holder}[${key}] = value` : `setattr(${holder}, ${key}, value)`);
  const preference = (body) =>
    tool('savePreference', 'Remember a preference.', ['key', 'value'], body);
  const select = (body) => tool('selectOrder', 'Select the order to talk about.', [orderId], body);
  const restart = (body) => tool('startOver', 'Start the conversation again.', [], body);
  const refusing = (test) => s.if(test, s.return(s.text('No such preference.')));
  const listed = s.among('key', ['language', 'tone'].map(s.text));
  const takesKeys = holder !== undefined && state.isScalar;
  const takesRoutes = isImportable && !isScript;
  choose('writer', {
    none: [22, () => {}],
    toolGrants: [1.5, select(() => state.grant(orderId))],
    toolRevokes: [3, select(() => state.revoke(orderId))],
    toolClears: [3, restart(state.clear)],
    toolSetsNull: state.isScalar && [2, restart(() => state.assign(s.null))],
    computedKey: takesKeys && [3, preference(() => store('key'))],
    listedKey: takesKeys && [2, preference(() => [refusing(s.not(listed)), store('key')])],
    barredKey: takesKeys && [
      1,
      preference(() => [refusing(s.equal('key', s.text(names.field))), store('key')]),
    ],
    prefixedKey: takesKeys && [1, preference(() => store(s.template('pref_', 'key')))],
    routeGrants: takesRoutes && [4, () => addRoute(draft, state, state.grant(orderId))],
    routeClears: takesRoutes && [4, () => addRoute(draft, state, state.clear())],
  })();
}

function addRoute(draft, state, write) {
  const { s } = draft;
  const body = [state.open(s.name('conversationId')), write];
  const code = s.ts
    ? s.block('export async function POST(request: Request)', [
        'const { conversationId, orderId } = await request.json();',
        body,
        'return Response.json({ saved: true });',
      ])
    : [
        'router = APIRouter()\n\n',
        '@router.post("/conversations/{conversation_id}")',
        s.function(
          'post',
          ['conversation_id: str', 'order_id: str'],
          [body, 'return {"saved": True}'],
        ),
      ];
  draft.declare('route', 'route', code);
  draft.hasRoute = true;
}
