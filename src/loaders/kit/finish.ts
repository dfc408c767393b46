import { SYNTAX_ERROR } from '../../code/lowering.js';
import { booleanOf, fieldOf } from '../../code/read.js';
import { isFlag, outcomeOf } from '../../behaviour/flags.js';
import { pathOf } from '../../code/flow.js';
import { hasApproval } from '../../model/contract.js';
import { holdingsOf } from '../../model/model.js';
import { spanKey } from '../../model/span.js';
import type { Binding } from '../../model/tool.js';
import { doubtApprovedState } from './approved-state.js';
import { reportCutShort } from './cut-short.js';
import { doubtFlags } from './doubtful-flags.js';
import { doubtDrivenAgents } from './drivers.js';
import { guardInside } from './guard.js';
import type { Kit } from './kit.js';
import { doubtOptOuts } from './opt-outs.js';
import { option } from './options.js';
import { settleStrictSchemas } from './validation.js';

/** What can be settled only when every framework's loader has run. */
export function finish(kit: Kit): void {
  kit.model.gaps.push(...kit.code.gaps);
  reportCutShort(kit);
  settleStrictSchemas(kit.model);
  const bindings = holdingsOf(kit.model).map(({ binding }) => binding);
  markGuards(kit, bindings);
  reportTraps(kit, bindings);
  doubtDrivenAgents(kit);
  doubtOptOuts(kit);
  doubtApprovedState(kit, bindings);
  markForeignFlags(kit, bindings);
  dropOpenFlags(kit);
  doubtFlags(
    kit,
    [...kit.model.tools, ...bindings].map(({ contract }) => contract),
  );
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

/** A flag that a tool is meant to set stops nothing if every run is given a context in which it is already set. */
function dropOpenFlags({ code, model }: Kit): void {
  const contracts = model.tools.map(({ contract }) => contract);
  const set = new Set(
    contracts.flatMap(({ establishes }) => establishes.map(({ fact }) => fact.name)),
  );
  if (set.size === 0) return;
  const contexts = code.calls.flatMap((call) => option(call, 'context', 'deps') ?? []);
  const startsSet = (name: string): boolean => {
    const firsts = contexts.flatMap((context) => fieldOf(context, name) ?? []);
    return firsts.length > 0 && firsts.every((first) => booleanOf(first) === true);
  };
  const open = new Set([...set].filter(startsSet));
  for (const contract of [
    ...contracts,
    ...holdingsOf(model).map(({ binding }) => binding.contract),
  ])
    contract.gates = contract.gates.filter(
      (gate) => gate.kind !== 'fact' || !open.has(gate.fact.name),
    );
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
