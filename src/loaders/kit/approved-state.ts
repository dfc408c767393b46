// One tool asks a person and stores what they approved, and another acts on that and nothing else.
import { valuesIn } from '../../code/make.js';
import { isUnrecognised } from '../../behaviour/effects.js';
import { partsOf, pathOf, sourcesOf } from '../../code/flow.js';
import { callsIn, type Summary } from '../../code/trace.js';
import type { Value } from '../../code/value.js';
import { isHighImpact } from '../../model/effect.js';
import { propertiesOf } from '../../model/schema.js';
import { spanKey } from '../../model/span.js';
import type { Binding, Tool } from '../../model/tool.js';
import { asksApproval } from './direct-calls.js';
import type { Kit } from './kit.js';
import { option } from './options.js';

/** The keys of the run's state that a tool assigns, or returns as an update. */
function keysWrittenBy({ events, result }: Summary): string[] {
  const assigned = events.flatMap((event) =>
    event.kind === 'write' && event.value.kind !== 'literal'
      ? pathOf(event.target).path.slice(-1)
      : [],
  );
  const updated = [result, ...partsOf(result)].flatMap((value) => {
    const update = option(value, 'update');
    return update?.kind === 'record' ? [...update.fields.keys()] : [];
  });
  return [...assigned, ...updated];
}

/** The keys that a tool's grave effects, or else its unknown calls, read, if no argument of the model reaches those. */
function keysActedOn({ body, input }: Tool, summary: Summary): string[] {
  const effects = body?.effects.filter(({ effect }) => isHighImpact(effect)) ?? [];
  const isSteered =
    effects.length > 0
      ? effects.some(({ parameters }) => parameters.length > 0)
      : propertiesOf(input?.json).size > 0 || input?.partial;
  if (isSteered) return [];
  const places = new Set(effects.map(({ span }) => spanKey(span)));
  const isStored = (value: Value): boolean =>
    value.kind === 'member' && pathOf(value).root.kind === 'parameter';
  return callsIn(summary)
    .filter((call) => (places.size > 0 ? places.has(spanKey(call.span)) : isUnrecognised(call)))
    .flatMap((call) => [call.callee, ...valuesIn(call)])
    .flatMap((value) => sourcesOf(value, isStored).filter(isStored))
    .flatMap((value) => pathOf(value).path.slice(-1));
}

/** Puts a gate in doubt before a tool that acts on a key which only approved tools write. */
export function doubtApprovedState(kit: Kit, bindings: readonly Binding[]): void {
  if (!bindings.some(asksApproval)) return;
  const read = bindings.flatMap((binding) => {
    const summary = kit.implementations.get(binding.tool)?.summary;
    return summary ? [{ binding, summary, written: keysWrittenBy(summary) }] : [];
  });
  for (const { binding, summary } of read.filter((one) => !asksApproval(one.binding))) {
    for (const key of new Set(keysActedOn(binding.tool, summary))) {
      const writers = read.filter(({ written }) => written.includes(key));
      const [writer] = writers;
      if (!writer || !writers.every((one) => asksApproval(one.binding))) continue;
      const reason = `${binding.name} acts on \`${key}\`, which ${writer.binding.name} stores behind an approval, and whether that covers this call is not known`;
      const gap = kit.gap(binding.tool.span, reason);
      binding.contract.gates.push({ kind: 'unread', ...gap, claimed: false });
    }
  }
}
