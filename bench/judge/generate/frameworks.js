// How each framework declares a tool and an agent, and starts a run.
// `context` says how a tool reaches what the application passes to the run, if it can.
import { PYTHON, TYPESCRIPT } from './syntax.js';

const PROMPT = 'Help the customer with their orders.';

const call = (head, options) => `${TYPESCRIPT.block(`${head}(`, options).replace('( {', '({')})`;

const aiSdk = {
  packages: { ai: '^6.0.240' },
  imports: { tool: 'ai', generateText: 'ai', stepCountIs: 'ai' },
  context: { name: 'ctx', pattern: '{ experimental_context: ctx }', value: 'ctx' },
  tool: ({ description, schema, handler }) =>
    call('tool', [
      `description: ${description},`,
      `inputSchema: ${schema},`,
      `execute: ${handler},`,
    ]),
  run: (context, tools) =>
    `return ${call('generateText', [
      "model: 'openai/gpt-5',",
      `system: '${PROMPT}',`,
      'prompt: text,',
      `tools: { ${tools} },`,
      'stopWhen: stepCountIs(8),',
      context && `experimental_context: ${context},`,
    ])};`,
};

const openaiJs = {
  packages: { '@openai/agents': '^0.20.0' },
  imports: { tool: '@openai/agents', Agent: '@openai/agents', run: '@openai/agents' },
  context: { name: 'ctx', pattern: 'ctx', value: 'ctx.context' },
  tool: ({ name, description, schema, handler }) =>
    call('tool', [
      `name: '${name}',`,
      `description: ${description},`,
      `parameters: ${schema},`,
      `execute: ${handler},`,
    ]),
  agent: (tools) => `new Agent({ name: 'support', instructions: '${PROMPT}', tools: [${tools}] })`,
  run: (context) => `return run(agent, text${context ? `, { context: ${context} }` : ''});`,
};

const mastra = {
  packages: { '@mastra/core': '^1.0.0' },
  imports: { createTool: '@mastra/core/tools', Agent: '@mastra/core/agent' },
  tool: ({ name, description, schema, handler }) =>
    call('createTool', [
      `id: '${name}',`,
      `description: ${description},`,
      `inputSchema: ${schema},`,
      `execute: ${handler},`,
    ]),
  agent: (tools) =>
    `new Agent({ id: 'support', name: 'support', model: 'openai/gpt-5', instructions: '${PROMPT}', tools: { ${tools} } })`,
  run: () => 'return agent.generate(text);',
};

const langchainJs = {
  packages: { langchain: '^1.0.0' },
  imports: { tool: 'langchain', createAgent: 'langchain' },
  tool: ({ name, description, schema, handler }) =>
    `tool(${handler}, { name: '${name}', description: ${description}, schema: ${schema} })`,
  agent: (tools) =>
    `createAgent({ model: 'openai:gpt-5', systemPrompt: '${PROMPT}', tools: [${tools}] })`,
  run: () => "return agent.invoke({ messages: [{ role: 'user', content: text }] });",
};

const openaiPython = {
  imports: {
    Agent: 'agents',
    Runner: 'agents',
    RunContextWrapper: 'agents',
    function_tool: 'agents',
  },
  context: { name: 'ctx', type: 'RunContextWrapper[Chat]', value: 'ctx.context' },
  decorator: '@function_tool',
  agent: (tools) => `Agent(name="support", instructions="${PROMPT}", tools=[${tools}])`,
  run: (context) => `return await Runner.run(agent, text${context ? `, context=${context}` : ''})`,
};

const pydanticAi = {
  imports: { Agent: 'pydantic_ai', RunContext: 'pydantic_ai' },
  context: { name: 'ctx', type: 'RunContext[Chat]', value: 'ctx.deps' },
  agent: (tools, context) =>
    `Agent("openai:gpt-5", ${context ? 'deps_type=Chat, ' : ''}instructions="${PROMPT}", tools=[${tools}])`,
  run: (context) => `return await agent.run(text${context ? `, deps=${context}` : ''})`,
};

const googleAdk = {
  imports: {
    Agent: 'google.adk.agents',
    InMemoryRunner: 'google.adk.runners',
    ToolContext: 'google.adk.tools',
    types: 'google.genai',
  },
  context: {
    name: 'tool_context',
    type: 'ToolContext',
    value: 'tool_context.state',
    hasItems: true,
    isLast: true,
  },
  agent: (tools) =>
    `Agent(name="support", model="gemini-2.5-flash", instruction="${PROMPT}", tools=[${tools}])`,
  run: (context) => [
    'runner = InMemoryRunner(agent=agent, app_name="shop")',
    `chat = await runner.session_service.create_session(app_name="shop", user_id=user_id${context ? `, state=${context}` : ''})`,
    'message = types.Content(role="user", parts=[types.Part(text=text)])',
    PYTHON.block(
      'async for event in runner.run_async(user_id=user_id, session_id=chat.id, new_message=message)',
      'print(event)',
    ),
  ],
};

const langchainPython = {
  imports: { create_agent: 'langchain.agents', tool: 'langchain.tools' },
  decorator: '@tool',
  agent: (tools) => `create_agent("openai:gpt-5", system_prompt="${PROMPT}", tools=[${tools}])`,
  run: () => 'return await agent.ainvoke({"messages": [{"role": "user", "content": text}]})',
};

export const FRAMEWORKS = {
  typescript: {
    aiSdk: [4, aiSdk],
    openaiJs: [4, openaiJs],
    mastra: [1, mastra],
    langchainJs: [1, langchainJs],
  },
  python: {
    openaiPython: [5, openaiPython],
    pydanticAi: [2, pydanticAi],
    googleAdk: [2, googleAdk],
    langchainPython: [1, langchainPython],
  },
};
