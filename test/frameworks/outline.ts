import fc from 'fast-check';
import { expect } from 'vitest';
import { mutationsOf } from '../support/mutations.js';
import { check, loadModel } from '../support/project.js';

/** What two languages must agree on: each tool's effect, parameters and gates, each agent, and the findings. */
export async function outline(files: Record<string, string>) {
  const [model, report] = await Promise.all([loadModel(files), check(files)]);
  const describe = ({ name, impact, contract }) =>
    [name, impact.effect, ...contract.gates.map((gate) => gate.kind + (gate.when ? '?' : ''))].join(
      ' ',
    );
  const held = model.agents.flatMap((agent) => agent.tools);
  const own = (model.agents.length > 0 ? held : model.tools).filter(
    (one) => (one.tool ?? one).origin !== 'builtin',
  );
  return {
    tools: own.map(describe),
    parameters: own.map((one) =>
      Object.keys((one.tool ?? one).input?.json.properties ?? {}).join(),
    ),
    prompts: model.agents.flatMap(({ prompts }) => prompts.map(({ text }) => text.value)),
    limits: model.agents.map(({ limit }) => limit.kind),
    findings: report.findings
      .filter(({ severity }) => severity !== 'note')
      .map(({ severity, rule, subject }) => `${severity} ${rule} ${subject.tool ?? ''}`.trim())
      .sort(),
    gaps: report.gaps.map(({ reason }) => reason),
  };
}

export async function survivesDamage(files: Record<string, string>) {
  const property = fc.asyncProperty(mutationsOf(files), async (damaged) => {
    const { gaps } = await check(damaged);
    expect(gaps.filter(({ reason }) => reason.startsWith('the loader for'))).toEqual([]);
  });
  await fc.assert(property, { seed: 3, numRuns: 30 });
}
