import { describe, expect, it } from 'vitest';
import { edited, faultsOf } from '../../support/faults.js';
import { check, loadModel } from '../../support/project.js';

const HEAD = `
import json, shutil
from agents import Agent, Runner, RunContextWrapper, function_tool, handoff, input_guardrail, WebSearchTool
from agents.mcp import MCPServerStdio
from agents.extensions.handoff_prompt import prompt_with_handoff_instructions
`;
const wipe = (options = '') => `
@function_tool${options}
def delete_folder(ctx: RunContextWrapper, path: str):
    """Deletes a folder."""
    shutil.rmtree(path)
`;
const GATED = '(needs_approval=True)';
const AGENT = 'agent = Agent(name="files", tools=[delete_folder])\n';
const project = (code: string) => ({ 'app.py': HEAD + code });

describe('OpenAI Agents in Python', () => {
  it('gives the same model and findings as TypeScript', async () => {
    const python = project(`${wipe()}
files = Agent[dict](name="files", instructions="Ask the user to confirm before you call delete_folder.", tools=[delete_folder])
desk = Agent(name="desk", instructions=lambda ctx, agent: "Greet people.", tools=[WebSearchTool()])
desk.handoffs.append(handoff(agent=files))
Runner.run_sync(desk, "Hi", max_turns=4)`);
    const typescript = {
      'app.ts': `import { Agent, run, tool, handoff, webSearchTool } from '@openai/agents';
        import { rm } from 'node:fs/promises';
        import { z } from 'zod';
        const delete_folder = tool({ name: 'delete_folder', description: 'Deletes a folder.', parameters: z.object({ path: z.string() }),
          execute: async ({ path }) => { await rm(path, { recursive: true }); } });
        const files = new Agent<object>({ name: 'files', instructions: 'Ask the user to confirm before you call delete_folder.', tools: [delete_folder] });
        const desk = new Agent({ name: 'desk', instructions: () => 'Greet people.', tools: [webSearchTool()] });
        desk.handoffs.push(handoff(files));
        await run(desk, 'Hi', { maxTurns: 4 });`,
    };
    const outline = async (files) => ({
      agents: (await loadModel(files)).agents.map(
        ({ name, entry, limit, prompts, tools, handoffs }) => ({
          name,
          entry,
          limit,
          prompts: prompts.map(({ text }) => text.value),
          tools: tools.map(({ tool, impact }) => [
            tool.name,
            tool.description?.value,
            tool.input?.json,
            impact.effect,
          ]),
          handoffs: handoffs.map(({ toolName }) => toolName),
        }),
      ),
      findings: (await check(files)).findings
        .map(({ rule, severity, subject }) => [rule, severity, subject])
        .sort(),
    });
    const expected = await outline(typescript);
    expect(await outline(python)).toEqual(expected);
    expect(expected.findings.map(([rule]) => rule)).toContain('prompt-only-guard');
  });

  it('reads overridden names, clones and the handoff preamble', async () => {
    const { agents, tools, gaps } = await loadModel(
      project(`${wipe('(name_override="wipe")')}
a = Agent("File Clerk", instructions=prompt_with_handoff_instructions("Be brief."), tools=[delete_folder])
b = a.clone(name="B", handoffs=[a], tools=[a.as_tool("clerk", "Files things.")])`),
    );
    expect(tools.map(({ name }) => name)).toEqual(['wipe']);
    expect(agents[1].prompts[0].text.value).toBe('Be brief.');
    expect([...agents[1].handoffs, ...agents[1].delegates].map(({ toolName }) => toolName)).toEqual(
      ['transfer_to_file_clerk', 'clerk'],
    );
    expect(gaps).toEqual([]);
  });

  it.each(['', '()', '(strict_mode=False)', '(needs_approval=False)'])(
    'mends @function_tool%s by its edit',
    async (options) => {
      const files = project(wipe(options) + AGENT);
      expect(await faultsOf(files)).toEqual(['unguarded-action']);
      const { approvalEdit } = (await loadModel(files)).agents[0].tools[0];
      expect(await faultsOf({ 'app.py': edited(files['app.py'], approvalEdit) })).toEqual([]);
    },
  );

  it('tells a project that is too old for approvals to upgrade', async () => {
    const { findings } = await check({
      ...project(wipe() + AGENT),
      'requirements.txt': 'openai-agents==0.2.3',
    });
    expect(findings[0].help).toContain('0.8 or later');
  });

  it.each([
    ['state.approve(item)', ['self-approval']],
    ['if input("OK?") == "y": state.approve(item)', []],
  ])('judges a resuming loop with %s', async (body, faults) => {
    const code = `${wipe(GATED)}${AGENT}
async def main():
    result = await Runner.run(agent, "Tidy up")
    while result.interruptions:
        state = result.to_state()
        for item in result.interruptions:
            ${body}
        result = await Runner.run(agent, state)`;
    expect(await faultsOf(project(code))).toEqual(faults);
  });

  it.each([
    ['delete-file', ['ineffective-guard']],
    ['delete_file', []],
  ])("checks an MCP server's approval of %s", async (name, faults) => {
    const code = `
async def main():
    async with MCPServerStdio(params={}, tool_filter={"allowed_tool_names": ["delete_file"]}, require_approval={"${name}": "always"}) as server:
        Agent(name="files", mcp_servers=[server])`;
    expect(await faultsOf(project(code))).toEqual(faults);
  });

  it('counts a tool guardrail that is assigned later as a check', async () => {
    const code = `${wipe()}
from agents import tool_input_guardrail, ToolGuardrailFunctionOutput as Verdict
@tool_input_guardrail
def no_roots(data):
    for word in ["/etc", "/usr"]:
        if word in json.loads(data.context.tool_arguments)["path"]:
            return Verdict.reject_content(message="No")
    return Verdict(output_info="fine")
delete_folder.tool_input_guardrails = [no_roots]
${AGENT}`;
    expect((await check(project(code))).findings[0]).toMatchObject({
      rule: 'unguarded-action',
      severity: 'warning',
    });
  });

  describe('input guardrails', () => {
    const guarded = (tool: string, options = '') => `
@input_guardrail${options}
async def on_topic(ctx, agent, text):
    return await judge(text)

@function_tool
def ${tool}(text: str):
    return "ok"

agent = Agent(name="notes", tools=[${tool}], input_guardrails=[on_topic])
`;

    it('reports one that races a write, and its edit mends it', async () => {
      const files = project(guarded('update_note'));
      expect(await faultsOf(files)).toEqual(['ineffective-guard']);
      const [{ edit }] = (await loadModel(files)).traps;
      expect(await faultsOf({ 'app.py': edited(files['app.py'], edit) })).toEqual([]);
    });

    it('lets one race a read', async () => {
      expect(await faultsOf(project(guarded('get_note')))).toEqual([]);
    });

    it('reports one behind a handoff, unless the first agent has it too', async () => {
      const desk = (more: string) =>
        project(
          `${guarded('get_note')}Runner.run_sync(Agent(name="desk", handoffs=[agent]${more}), "Hi")`,
        );
      expect(await faultsOf(desk(''))).toEqual(['ineffective-guard']);
      expect(await faultsOf(desk(', input_guardrails=[on_topic]'))).toEqual([]);
    });
  });
});
