import { describe, expect, it } from 'vitest';
import { isProved, outcome, py, ts } from './support.js';

const graph = (options: string, caller = '') =>
  ts(`const review = () => new Command({ goto: interrupt('Refund?') ? 'tools' : END });
export const graph = new StateGraph(MessagesAnnotation).addNode('ask', ask)
  .addNode('review', review, { ${options} }).addNode('tools', new ToolNode(tools))
  .addEdge(START, 'ask').addEdge('ask', 'review').compile({ checkpointer: new MemorySaver() });
${caller}`);

const agent = (hook: string, caller = '') =>
  ts(`export const agent = createAgent({ model, tools, middleware: [
  humanInTheLoopMiddleware({ interruptOn: { refund: true } }), createMiddleware({ name: 'own', ${hook} })] });
${caller}`);

const pyAgent = (hook: string) =>
  py(`from langchain.agents.middleware import AgentMiddleware, after_model, hook_config
${hook}
agent = create_agent(model, tools, middleware=[HumanInTheLoopMiddleware(interrupt_on={"refund": True}), own])`);

describe('a way round an approval', () => {
  it.each([
    ['an error handler', graph("errorHandler: () => new Command({ goto: 'tools' })")],
    ["a caller's goto", graph('', "await graph.invoke(new Command({ goto: 'tools' }));")],
    [
      "a goto by an agent's caller",
      agent('', "await agent.invoke(new Command({ goto: 'tools' }));"),
    ],
    ['jumpTo', agent("afterModel: { canJumpTo: ['tools'], hook: () => ({ jumpTo: 'tools' }) }")],
    [
      "a run's context",
      agent(
        '',
        'await agent.invoke({ messages: [] }, { context: { interruptOn: { refund: false } } });',
      ),
    ],
    [
      'jump_to in a function',
      pyAgent(
        '@after_model(can_jump_to=["tools"])\ndef own(state, runtime):\n    return {"jump_to": "tools"}',
      ),
    ],
    [
      'jump_to in a class',
      pyAgent(
        'class Own(AgentMiddleware):\n    @hook_config(can_jump_to=["tools"])\n    def after_model(self, state, runtime):\n        return {"jump_to": "tools"}\nown = Own()',
      ),
    ],
  ])('leaves the verdict unknown: %s', async (_, project) => {
    expect(await outcome(project)).toEqual(['unknown', 'gap']);
  });

  it.each([
    ['a plain resume', graph('', 'await graph.invoke(new Command({ resume: process.argv[2] }));')],
    [
      'a jump to the end',
      agent("afterModel: { canJumpTo: ['end'], hook: () => ({ jumpTo: 'end' }) }"),
    ],
  ])('is not %s', async (_, project) => {
    expect(await isProved(project)).toBe(true);
  });
});
