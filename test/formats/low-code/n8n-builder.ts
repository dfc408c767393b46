const BASE = 'n8n-nodes-base.';
const AI = '@n8n/n8n-nodes-langchain.';

export function node(name, type, parameters = {}, rest = {}) {
  const full = type.includes('.') ? type : BASE + type;
  return { name, type: full, typeVersion: 3, parameters, ...rest };
}

export const ai = (name, type, parameters = {}, rest = {}) =>
  node(name, AI + type, parameters, rest);

export const agent = (text = '={{ $json.chatInput }}', parameters = {}, rest = {}) =>
  ai('Agent', 'agent', { promptType: 'define', text, ...parameters }, rest);

export const ask = (parameters = {}, rest = {}) =>
  node(
    'Ask',
    'slack',
    {
      operation: 'sendAndWait',
      approvalOptions: { values: { approvalType: 'double' } },
      ...parameters,
    },
    rest,
  );

export function conditions(leftValue, operation = 'true', rightValue?, type = 'boolean') {
  return {
    combinator: 'and',
    conditions: [{ leftValue, rightValue, operator: { type, operation } }],
  };
}

export const ifNode = (name, ...test: Parameters<typeof conditions>) =>
  node(name, 'if', { conditions: conditions(...test) });

export const setNode = (name, fields) =>
  node(
    name,
    'set',
    {
      assignments: {
        assignments: Object.entries(fields).map(([field, value]) => ({ name: field, value })),
      },
    },
    { typeVersion: 3.4 },
  );

export const fromAI = (name) => `={{ $fromAI('${name}', 'The ${name}', 'string') }}`;

/** Wires read `A > B > C`. `If:1 > B` leaves by output 1, and `Tool:ai_tool > Agent` attaches a sub-node. */
export function exported(nodes, wires, rest = {}) {
  const connections = new Map();
  for (const chain of wires) {
    const stops = chain.split(' > ');
    stops.slice(1).forEach((stop, index) => {
      const [from, output = '0'] = stops[index].split(':');
      const type = output.startsWith('ai_') ? output : 'main';
      if (!connections.has(from)) connections.set(from, {});
      const slots = (connections.get(from)[type] ??= []);
      (slots[Number(output) || 0] ??= []).push({ node: stop.split(':')[0], type, index: 0 });
    });
  }
  return { name: 'Flow', nodes, connections: Object.fromEntries(connections), ...rest };
}

export const project = (...parts: Parameters<typeof exported>) => ({
  'flow.json': JSON.stringify(exported(...parts), null, 2),
});
