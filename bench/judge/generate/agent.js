// The tools as the framework declares them, the agent, and the function that starts a run.
import { classOf } from './classes.js';
import { awaits, withScope } from './helpers.js';
import { freeWords } from './words.js';

export function toolCode(draft, tool) {
  return draft.s.ts ? typescriptTool(draft, tool) : pythonTool(draft, tool);
}

function typescriptTool(
  { s, framework, context },
  { name, description, parameters, body, wrapper },
) {
  const typeOf = (key) =>
    key === 'amount' ? 'z.number().int().positive().max(5000)' : 'z.string()';
  const shape = s.object(Object.fromEntries(parameters.map((key) => [key, typeOf(key)])));
  const input = s.object(Object.fromEntries(parameters.map((key) => [key, key])));
  const options = freeWords(s, body).has(context?.name) ? `, ${context.pattern}: any` : '';
  const handler = s.block(`async (${input}${options}) =>`, body);
  return s.const(
    name,
    framework.tool({
      name,
      description: s.text(description),
      schema: `z.object(${shape})`,
      handler: wrapper ? `${wrapper}(${handler})` : handler,
    }),
  );
}

function pythonTool(draft, { name, description, parameters, body, wrapper }) {
  const { s, framework, context } = draft;
  const signature = parameters.map((key) => `${key}: ${key === 'amount' ? 'int' : 'str'}`);
  if (context) signature[context.isLast ? 'push' : 'unshift'](`${context.name}: ${context.type}`);
  const isAsync = wrapper !== undefined || awaits(body) || draft.chance('tools.async', 50);
  return [
    framework.decorator,
    wrapper && `@${wrapper}`,
    s.function(name, signature, [`"""${description}"""`, withScope(draft, body)], isAsync),
  ];
}

/** The code for the run's context. Python's needs a class. */
function contextCode(draft) {
  const { s, context, contextFields } = draft;
  const given = ['userId', 'conversationId'].map(s.name);
  const supplied = Object.fromEntries(given.map((name) => [name, name]));
  if (s.ts || context.hasItems) return s.object({ ...supplied, ...contextFields });
  draft.declare('state', 'Chat', classOf(draft, 'Chat', { given, fields: contextFields }));
  return `Chat(${s.keywords(supplied)})`;
}

/** Declares the agent, and gives a function that writes the entry around its local declarations. */
export function finishAgent(draft) {
  const { s, framework, isScript } = draft;
  const context = draft.context && contextCode(draft);
  const tools = draft.tools.map(({ name }) => name).join(', ');
  if (framework.agent) {
    const group = draft.hasLocalTools ? 'tools' : 'agent';
    draft.declare(group, 'agent', s.const('agent', framework.agent(tools, context)));
  }
  const name = isScript ? 'main' : 'reply';
  const caller = draft.sessionPath === 'user.id' ? 'session' : s.name('userId');
  const parameters = [caller, s.name('conversationId'), 'text'];
  const signature = s.ts ? parameters : parameters.map((parameter) => `${parameter}: str`);
  const launch = s.ts
    ? 'main(process.argv[2], process.argv[3], process.argv[4]);'
    : s.if('__name__ == "__main__"', 'asyncio.run(main(sys.argv[1], sys.argv[2], sys.argv[3]))');
  return (locals) => {
    const code = s.function(
      name,
      signature,
      [draft.opening, locals, framework.run(context, tools)],
      true,
    );
    if (isScript) return `${code}\n\n${launch}`;
    return s.ts ? `export ${code}` : code;
  };
}
