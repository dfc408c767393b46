export const node = (id, type, data = {}, rest = {}) => ({
  id,
  type: 'custom',
  data: { type, title: `The ${id}`, ...data },
  ...rest,
});

export const llm = (id, text = '{{#sys.query#}}', data = {}) =>
  node(id, 'llm', { prompt_template: [{ role: 'user', text }], ...data });

export function tool(id, name, parameters, data = {}) {
  const values = Object.entries(parameters).map(([key, value]) => [key, { type: 'mixed', value }]);
  const tool_parameters = Object.fromEntries(values);
  return node(id, 'tool', { provider_name: 'plugin', tool_name: name, tool_parameters, ...data });
}

/** Edges read `a > b > c`, and `a:false > b` leaves by the handle `false`. */
export function exported(nodes, chains, mode = 'advanced-chat', rest = {}) {
  const edges = chains.flatMap((chain) => {
    const stops = chain.split(' > ').map((stop) => stop.split(':'));
    return stops.slice(1).map(([target], index) => {
      const [source, sourceHandle = 'source'] = stops[index];
      return { source, sourceHandle, target };
    });
  });
  return {
    app: { name: 'App', mode },
    kind: 'app',
    workflow: { graph: { nodes, edges }, ...rest },
  };
}

// JSON is YAML too.
export const project = (...parts: Parameters<typeof exported>) => ({
  'app.yml': JSON.stringify(exported(...parts), null, 2),
});
