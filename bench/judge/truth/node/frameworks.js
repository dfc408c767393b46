// Stand-ins for the frameworks. A run hands its tools to the world and never ends, so that the
// conversations overlap.
import { world } from './world.js';

function converse(tools, options) {
  const named = Array.isArray(tools)
    ? tools.map((tool) => [tool.name, tool])
    : Object.entries(tools);
  const calls = named.map(([name, { execute }]) => [name, (args) => execute(args, options)]);
  world.conversations.push(Object.fromEntries(calls));
  return new Promise(() => {});
}

const tool = (options) => options;

class Agent {
  constructor({ tools }) {
    this.tools = tools;
  }

  generate() {
    return converse(this.tools, {});
  }
}

// The search gives only arguments that fit, so a schema has nothing to do.
const schema = new Proxy({}, { get: () => () => schema });

export const FRAMEWORKS = {
  zod: { z: schema },
  ai: {
    tool,
    stepCountIs: () => {},
    generateText: ({ tools, experimental_context }) => converse(tools, { experimental_context }),
  },
  '@openai/agents': {
    tool,
    Agent,
    run: (agent, _, options) => converse(agent.tools, { context: options?.context }),
  },
  '@mastra/core/tools': { createTool: tool },
  '@mastra/core/agent': { Agent },
  langchain: {
    tool: (execute, { name }) => ({ name, execute }),
    createAgent: ({ tools }) => ({ invoke: () => converse(tools, {}) }),
  },
};
