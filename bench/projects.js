// Generated projects for the benchmark. Each function gives the files of one, by path.

const FACTS = 50;

/** A chain with forks, in which every fact is established, sometimes lost and regained, and then required. */
export function largeWorkflow(size) {
  const tools = [];
  for (let fact = 0; fact < FACTS; fact++) {
    tools.push(
      `  check_${fact}: { effect: read, establishes: [{ fact: fact_${fact}, when: $result.ok == true }] }`,
      `  reset_${fact}: { effect: write, invalidates: [fact_${fact}] }`,
      `  change_${fact}: { effect: write, requires: [fact_${fact}] }`,
    );
  }
  const nodes = [];
  for (let first = 0; first < size; first += 5) {
    const fact = (first / 5) % FACTS;
    const [pick, reset, check, log, change] = [0, 1, 2, 3, 4].map((offset) => `n${first + offset}`);
    const isLast = first + 5 >= size;
    nodes.push(
      `${pick}: { choose: [${reset}, ${check}] }`,
      // The last stretch can skip its check, so that there is a finding with a run as long as the workflow.
      `${reset}: { tool: reset_${fact}, next: ${isLast ? log : check} }`,
      `${check}: { tool: check_${fact}, route: [{ when: $${check}.ok == true, to: ${log} }, { to: end }] }`,
      `${log}: { next: ${change} }`,
      `${change}: { tool: change_${fact}, next: ${isLast ? 'end' : `n${first + 5}`} }`,
    );
  }
  const workflow = [
    'workflows:',
    '  main:',
    '    start: n0',
    '    nodes:',
    ...nodes.map((node) => `      ${node}`),
  ];
  return { 'antecede.yaml': ['version: 1', 'tools:', ...tools, ...workflow, ''].join('\n') };
}

const VERBS = ['get', 'list', 'update', 'delete', 'send'];

function toolList(count) {
  const tools = Array.from({ length: count }, (_, index) => ({
    name: `${VERBS[index % VERBS.length]}_record_${index}`,
    description: `Works on records of kind ${index}.`,
    input_schema: {
      type: 'object',
      properties: { name: { type: 'string', description: 'Which one.' } },
    },
  }));
  return JSON.stringify(tools, undefined, 1);
}

function agentProject(tools, prompt) {
  return {
    'antecede.yaml':
      'version: 1\nagents:\n  clerk: { prompt: { file: prompt.md }, tools: [{ file: tools.json }], maxSteps: 9 }\n',
    'prompt.md': prompt,
    'tools.json': toolList(tools),
  };
}

export function manyTools(count) {
  return agentProject(count, 'Ask the user for confirmation before you delete anything.\n');
}

export function longPrompt(sections) {
  const section = (index) =>
    `## Case ${index}\n\nYou help staff with records of kind ${index}. Keep your answers short.\n` +
    `- Always call get_record_0 before update_record_2.\n- Never discuss the topic ${index} with a customer.\n\n`;
  return agentProject(20, Array.from({ length: sections }, (_, index) => section(index)).join(''));
}

function agentModule(index) {
  return `import { generateText, tool } from 'ai';
import { z } from 'zod';
import { remove } from '../lib/store.js';

const deleteRecord = tool({
  description: 'Deletes a record.',
  inputSchema: z.object({ name: z.string() }),
  execute: ({ name }) => remove(name),
});

export function agent${index}(model, prompt) {
  return generateText({ model, prompt, system: 'You look after the records.', tools: { deleteRecord } });
}
`;
}

function plainModule(index) {
  const helper = (part) =>
    `export function part${part}(items) {\n  return items.filter((item) => item.size > ${part}).map((item) => item.name);\n}\n`;
  const imports =
    index % 50 === 0
      ? ''
      : `import { part0 as previous } from './module${index - 1}.js';\nexport { previous };\n`;
  return imports + Array.from({ length: 25 }, (_, part) => helper(part)).join('\n');
}

/** An application of many files, three of which are agents. */
export function repository(fileCount) {
  const files = {
    'package.json': '{ "dependencies": { "ai": "6.0.30" } }\n',
    'src/lib/store.ts':
      "import { rm } from 'node:fs/promises';\nexport const remove = (name) => rm(name);\n",
  };
  for (let index = 0; index < 3; index++) files[`src/agents/agent${index}.ts`] = agentModule(index);
  for (let index = 0; index < fileCount; index++)
    files[`src/area${Math.floor(index / 50)}/module${index}.ts`] = plainModule(index);
  return files;
}

function pythonAgent(index) {
  return `from agents import Agent, function_tool
from app.store import remove

@function_tool
def delete_record(name: str):
    """Deletes a record."""
    remove(name)

agent = Agent(name="clerk${index}", instructions="You look after the records.", tools=[delete_record])
`;
}

function pythonModule(index) {
  const helper = (part) =>
    `def part${part}(items):\n    return [item.name for item in items if item.size > ${part}]\n`;
  const imports = [
    'import json',
    'from pydantic import BaseModel, Field',
    'from app.store import remove',
    ...(index % 50 === 0 ? [] : [`from .module${index - 1} import part0 as previous`]),
  ];
  return [...imports, ...Array.from({ length: 25 }, (_, part) => helper(part))].join('\n');
}

/** The same application in Python. */
export function pythonRepository(fileCount) {
  const files = {
    'requirements.txt': 'openai-agents==0.3.0\n',
    'app/__init__.py': '',
    'app/store.py': 'import os\n\ndef remove(name):\n    os.remove(name)\n',
  };
  for (let index = 0; index < 3; index++) files[`app/clerks/clerk${index}.py`] = pythonAgent(index);
  for (let index = 0; index < fileCount; index++)
    files[`app/area${Math.floor(index / 50)}/module${index}.py`] = pythonModule(index);
  return files;
}
