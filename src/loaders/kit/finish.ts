import { isFlag, outcomeOf } from '../../code/summary/flags.js';
import { pathOf } from '../../code/summary/flow.js';
import { holdingsOf } from '../../model/model.js';
import { spanKey } from '../../model/span.js';
import type { Binding } from '../../model/tool.js';
import { guardInside } from './guard.js';
import type { Kit } from './kit.js';

/** What can be settled only when every framework's loader has run. */
export function finish(kit: Kit): void {
  kit.model.gaps.push(...kit.code.gaps);
  const bindings = holdingsOf(kit.model).map(({ binding }) => binding);
  markGuards(kit, bindings);
  reportTraps(kit, bindings);
  markForeignFlags(kit, bindings);
}

function markGuards({ implementations }: Kit, bindings: readonly Binding[]): void {
  for (const binding of bindings) {
    const summary = implementations.get(binding.tool)?.summary;
    binding.guard ??= summary && guardInside(summary, binding.name);
  }
}

function reportTraps({ implementations, model }: Kit, bindings: readonly Binding[]): void {
  const open = bindings.filter(
    ({ tool, contract }) =>
      ![...tool.contract.gates, ...contract.gates].some(({ kind }) => kind === 'approval'),
  );
  for (const tool of new Set(open.map((binding) => binding.tool)))
    model.traps.push(...(implementations.get(tool)?.traps ?? []));
}

/** A flag that code outside the tools also sets says nothing about which tools have run. */
function markForeignFlags({ code, model }: Kit, bindings: readonly Binding[]): void {
  const contracts = [...model.tools, ...bindings].map(({ contract }) => contract);
  const byTools = new Set(
    contracts.flatMap(({ establishes }) => establishes.map(({ fact }) => spanKey(fact.span))),
  );
  const foreign = new Set<string | undefined>();
  for (const event of code.runs.flatMap(({ events }) => events)) {
    if (event.kind !== 'write' || outcomeOf(event) === false || byTools.has(spanKey(event.span)))
      continue;
    const { root, path } = pathOf(event.target);
    foreign.add(
      path.findLast((name) => name !== '*') ?? (root.kind === 'state' ? root.name : undefined),
    );
  }
  for (const gate of contracts.flatMap(({ gates }) => gates)) {
    if (gate.kind === 'fact' && isFlag(gate.fact) && foreign.has(gate.fact.name))
      gate.fact.setBy = 'anything';
  }
}
