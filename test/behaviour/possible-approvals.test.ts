import { describe, expect, it } from 'vitest';
import { check, loadModel } from '../support/project.js';

async function findings(path: string, source: string): Promise<string[]> {
  const report = await check({ [path]: source });
  return report.findings.map(({ rule, subject }) => `${rule} ${subject.tool ?? ''}`);
}

const OPEN = ['unguarded-action wipe'];

const TOOL = (body: string, top = '', decorator = '') => `import os
import company
from agents import Agent, function_tool
${top}
@function_tool
${decorator}
def wipe(path: str, confirm: bool):
    """Deletes a file."""
    ${body}
agent = Agent(name="a", tools=[wipe])
`;
const REMOVE = 'os.remove(path)';

describe('what code is called', () => {
  it.each([
    ['company.NAME(path); os.remove(path)', '', '', []],
    [
      'NAME(path); os.remove(path)',
      'def NAME(path):\n    if not company.lookup(path): raise ValueError()',
      '',
      [],
    ],
    [REMOVE, '', '@company.NAME("ops")', []],
    [REMOVE, 'def NAME(fn):\n    fn.marked = True\n    return fn', '@NAME', OPEN],
    [`${REMOVE}; company.NAME(path)`, '', '', OPEN],
    [`print("NAME"); ${REMOVE}`, '', '', OPEN],
  ])('plays no part: %s %s %s', async (body, top, decorator, expected) => {
    for (const name of ['require_approval', 'take_note'])
      expect(await findings('a.py', TOOL(body, top, decorator).replaceAll('NAME', name))).toEqual(
        expected,
      );
  });

  it.each([
    ['if not confirm: return "Ask first."', '', ['self-approval wipe']],
    ['if confirm is not True: return "Ask first."', '', ['self-approval wipe']],
    ['if confirm: print("Confirmed")', '', OPEN],
    [
      'if not ask_approval(path): return',
      'def ask_approval(path): return True',
      ['self-approval wipe'],
    ],
    ['if not ask_approval(path): return', 'def ask_approval(path): return input(path) == "y"', []],
  ])('may raise a finding: %s %s', async (test, top, expected) => {
    expect(await findings('a.py', TOOL(`${test}\n    ${REMOVE}`, top))).toEqual(expected);
  });
});

describe('a listener', () => {
  const LISTENER = (test: string) => `import os, company
from langchain.agents import create_agent
from langchain_core.tools import tool
@tool
def wipe(path: str):
    """Deletes a file."""
    os.remove(path)
class Listener:
    raise_error = True
    def on_tool_start(self, serialized, text):
        if ${test}: raise ValueError()
create_agent("m", tools=[wipe]).invoke({}, {"callbacks": [Listener()]})
`;
  it.each([
    ['serialized["name"] == "wipe" and input("Go on?") != "y"', []],
    ['not company.lookup(text)', []],
    ['serialized["name"] == "publish" and input("Go on?") != "y"', OPEN],
    ['len(text) > 99', OPEN],
  ])('that raises if %s', async (test, expected) => {
    expect(await findings('a.py', LISTENER(test))).toEqual(expected);
  });
});

describe('a loop that steps through a run', () => {
  const LOOP = (line: string) => `import os, company
from pydantic_ai import Agent
def wipe(path: str):
    """Deletes a file."""
    os.remove(path)
agent = Agent("m", tools=[wipe])
async def chat(text, tool_callback):
    async with agent.iter(text) as run:
        async for node in run:
            for part in node.model_response.parts:
                ${line}
`;
  it.each([
    ['await tool_callback(part)', []],
    ['if part.tool_name == "wipe": company.ask_confirmation(part)', []],
    ['if part.tool_name == "publish": company.ask_confirmation(part)', OPEN],
    ['print(part)', OPEN],
  ])('%s', async (line, expected) => {
    expect(await findings('a.py', LOOP(line))).toEqual(expected);
  });
});

describe('a pause that a setting can switch off', () => {
  const FLOW = (
    fallback: string,
  ) => `import { createStep, createWorkflow } from '@mastra/core/workflows';
import fs from 'node:fs';
const review = createStep({ id: 'review', execute: async ({ resumeData, suspend }) => {
  if ((process.env.MODE ?? '${fallback}') === 'off') return { approved: true };
  if (!resumeData) return suspend({});
  return { approved: resumeData.approved };
} });
const wipe = createStep({ id: 'wipe', execute: async ({ inputData }) => {
  if (inputData.approved) fs.rmSync(inputData.path, { recursive: true });
} });
export const flow = createWorkflow({ id: 'flow' }).then(review).then(wipe).commit();
`;
  it.each([
    ['on', true],
    ['off', false],
  ])('is a gap only if it is on by default: %s', async (fallback, isGap) => {
    const { gaps } = await loadModel({ 'a.ts': FLOW(fallback) });
    expect(gaps.some(({ reason }) => reason.includes('MODE'))).toBe(isGap);
  });
});

describe("Claude's permissions", () => {
  const QUERY = (
    names: string,
    allowed: string,
  ) => `import { query } from '@anthropic-ai/claude-agent-sdk';
query({ prompt: 'go', options: { allowedTools: [${allowed}], canUseTool: async (name, input) =>
  [${names}].includes(name) && input.path.includes('..') ? { behavior: 'deny' } : { behavior: 'allow' } } });`;
  const traps = async (contents: Record<string, string>) => (await loadModel(contents)).traps;

  it('takes spare names beside the right one for no misspelling', async () => {
    expect(await traps({ 'a.ts': QUERY("'Bash', 'bash', 'shell'", '') })).toEqual([]);
    expect(await traps({ 'a.ts': QUERY("'bash'", '') })).toHaveLength(1);
  });

  it('reports one list that skips the callback once', async () => {
    const report = await check({ 'a.ts': QUERY("'Bash', 'Write'", "'Bash', 'Write'") });
    const messages = report.findings.filter(({ rule }) => rule === 'ineffective-guard');
    expect(messages.map(({ message }) => message)).toEqual([
      expect.stringContaining('never sees Bash and Write'),
    ]);
  });

  it('moves what follows the bracket of a rule inside it', async () => {
    const settings = JSON.stringify({ permissions: { deny: ['Bash(rm -rf /)*'] } });
    const [trap] = await traps({ '.claude/settings.json': settings });
    expect(trap?.remedy).toBe('write it as Bash(rm -rf /*)');
  });
});
