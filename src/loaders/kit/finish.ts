import { SYNTAX_ERROR } from '../../code/lowering.js';
import { hasApproval } from '../../model/contract.js';
import { holdingsOf } from '../../model/model.js';
import type { Binding } from '../../model/tool.js';
import { doubtApprovedState } from './approved-state.js';
import { reportCutShort } from './cut-short.js';
import { doubtDrivenAgents } from './drivers.js';
import { guardInside } from './guard.js';
import type { Kit } from './kit.js';
import { doubtOptOuts } from './opt-outs.js';
import { settleStrictSchemas } from './validation.js';

/** What can be settled only when every framework's loader has run. */
export function finish(kit: Kit): void {
  kit.model.gaps.push(...kit.code.gaps);
  reportCutShort(kit);
  settleStrictSchemas(kit.model);
  const bindings = holdingsOf(kit.model).map(({ binding }) => binding);
  markGuards(kit, bindings);
  kit.behaviours.settle(kit.model);
  for (const work of kit.onceSettled) work();
  reportTraps(kit, bindings);
  doubtDrivenAgents(kit);
  doubtOptOuts(kit);
  doubtApprovedState(kit, bindings);
  distrustBrokenFiles(kit);
}

/** What an agent takes from a file with a syntax error may be only part of what is there. */
function distrustBrokenFiles({ code, model }: Kit): void {
  for (const gap of code.gaps.filter(({ reason }) => reason.includes(SYNTAX_ERROR))) {
    for (const { span, tools, gaps } of model.agents) {
      const places = [span, ...tools.flatMap((binding) => [binding.span, binding.tool.span])];
      if (places.every(({ file }) => file !== gap.span.file)) continue;
      gaps.tools.push(gap);
      if (span.file === gap.span.file) gaps.handoffs.push(gap);
    }
  }
}

function markGuards(kit: Kit, bindings: readonly Binding[]): void {
  for (const binding of bindings) {
    const summary = kit.implementations.get(binding.tool)?.summary;
    binding.guard ??= summary && guardInside(kit, summary, binding.name);
  }
}

function reportTraps({ implementations, model }: Kit, bindings: readonly Binding[]): void {
  const open = bindings.filter(
    ({ tool, contract }) => ![contract, tool.contract].some(hasApproval),
  );
  for (const tool of new Set(open.map((binding) => binding.tool)))
    model.traps.push(...(implementations.get(tool)?.traps ?? []));
}
