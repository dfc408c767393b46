import { check, loadModel } from '../../support/project.js';

export function settings(permissions, rest = {}) {
  return { '.claude/settings.json': JSON.stringify({ permissions, ...rest }, null, 2) };
}

export function subagent(name, frontMatter = '') {
  const text = `---\nname: ${name}\ndescription: Helps.\n${frontMatter}\n---\nYou review code.\n`;
  return { [`.claude/agents/${name}.md`]: text };
}

export function skill(name, frontMatter) {
  return { [`.claude/skills/${name}/SKILL.md`]: `---\n${frontMatter}\n---\nShip the change.\n` };
}

/** Each finding as its severity, its rule and the text that it points at. */
export async function findingsOf(files) {
  const { findings } = await check(files);
  return findings.map(({ severity, rule, file, line, column, endColumn }) => {
    const text = files[file].split('\n')[line - 1].slice(column - 1, endColumn - 1);
    return `${severity} ${rule} ${text.replaceAll('"', '')}`;
  });
}

/** The kinds of gate on each tool of an agent. */
export async function gatesOf(files, agent = 'claude-code') {
  const { agents } = await loadModel(files);
  const { tools } = agents.find(({ name }) => name === agent);
  return Object.fromEntries(
    tools.map(({ name, contract }) => [
      name,
      contract.gates.map((gate) => gate.kind + (gate.when || gate.remainder ? '?' : '')).join(),
    ]),
  );
}
