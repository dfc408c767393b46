import { expect, test } from 'vitest';
import { outline, survivesDamage } from '../frameworks/outline.js';

const TYPESCRIPT = {
  'tools.ts': `import { tool } from 'ai';
import { z } from 'zod';
import { rm } from 'node:fs/promises';
const Target = z.object({ path: z.string().min(1), depth: z.number().max(3).optional() });
export const tidy = tool({
  description: 'Removes a folder.',
  inputSchema: Target,
  needsApproval: ({ depth }) => depth > 1,
  execute: async ({ path }) => { try { await rm(path); } catch { return 'failed'; } },
});`,
  'agent.ts': `import { generateText, stepCountIs } from 'ai';
import * as tools from './tools.js';
const rules = ['Ask first.', 'Be brief.'].map((rule) => \`- \${rule}\`).join('\\n');
await generateText({ system: rules, tools: { ...tools }, stopWhen: stepCountIs(5) });`,
};

const PYTHON = {
  'tools.py': `import shutil
from agents import function_tool
from pydantic import BaseModel, Field
class Target(BaseModel):
    path: str
    depth: int | None = Field(None, le=3)
@function_tool(needs_approval=True)
def tidy(target: Target) -> str:
    """Removes a folder."""
    shutil.rmtree(target.path)
    return f"removed {target.path}"
`,
  'agent.py': `from agents import Agent, Runner
from tools import tidy
rules = "\\n".join(f"- {rule}" for rule in ["Ask first.", "Be brief."])
Runner.run_sync(Agent(name="keeper", instructions=rules, tools=[tidy]), "hi", max_turns=5)
`,
};

test.each([
  ['TypeScript', TYPESCRIPT],
  ['Python', PYTHON],
])('damaged %s, with imports and schemas, fails no loader', async (_, files) => {
  expect((await outline(files)).tools).toEqual([expect.stringContaining('tidy destructive')]);
  await survivesDamage(files);
});
