import { partsOf } from '../model/expression.js';
import { MultiMap } from '../model/multi-map.js';
import type { Site } from '../model/obligation.js';
import type { Gap } from '../model/span.js';
import type { Tool } from '../model/tool.js';
import type { Approval } from './analysis.js';
import type { ExploredRun } from './explored-run.js';
import { missingApproval } from './goals.js';
import { approvalOf } from './system/graph.js';

/** A gate at the site that could not be read. With `approval`, also one that asks a person on a condition that could not. */
export function unreadGateAt({ binding }: Site, approval: boolean): Gap | undefined {
  for (const gate of binding.contract.gates) {
    if (gate.kind === 'unread') return { span: gate.span, reason: gate.reason };
    if (
      approval &&
      gate.kind === 'approval' &&
      gate.when &&
      partsOf(gate.when).some(({ kind }) => kind === 'derived')
    ) {
      return {
        span: gate.span,
        reason: `${binding.name} asks a person on a condition that could not be read`,
      };
    }
  }
  return undefined;
}

export function approvalsOf(runs: readonly ExploredRun[]): Map<Tool, Approval> {
  const found = new MultiMap<Tool, Approval>();
  for (const explored of runs) {
    const { system } = explored;
    const mayAsk = (site: Site): boolean =>
      system.obtainable.has(approvalOf(site.binding.name)) ||
      explored
        .callsAt(site)
        .some(({ barriers }) => barriers.some(({ kind }) => kind === 'approval'));
    const questions = [];
    for (const site of explored.run.sites) {
      const calls = explored.callsAt(site);
      if (calls.length > 0 && mayAsk(site))
        questions.push({ site, goal: missingApproval(system, calls) });
      else if (calls.length > 0) found.add(site.binding.tool, 'none');
    }
    for (const { site, answer } of explored.ask(questions)) {
      found.add(site.binding.tool, answer.verdict === 'proved' ? 'always' : 'conditional');
    }
  }
  return new Map(
    [...found].map(([tool, all]) => [tool, all.reduce((a, b) => (a === b ? a : 'conditional'))]),
  );
}
