import { fieldOf, jsonOf } from '../../code/read.js';
import { isFlag, type Flag } from '../../behaviour/flags.js';
import type { Value } from '../../code/value.js';
import type { Contract } from '../../model/contract.js';
import type { Kit } from './kit.js';
import { option } from './options.js';

function flagsSetBy({ establishes }: Contract): Flag[] {
  return establishes.map(({ fact }) => fact).filter(isFlag);
}

function lacks(context: Value, name: string): boolean {
  return context.kind === 'record' && !context.instanceOf && !context.fields.has(name);
}

/** The context is written out, and the flag is off in it or not there. */
function leavesUnset(context: Value, name: string): boolean {
  const first = fieldOf(context, name);
  if (first) return first.kind === 'literal' && !first.value;
  const json = lacks(context, name) ? jsonOf(context) : undefined;
  return json !== undefined && !JSON.stringify(json).includes(JSON.stringify(name));
}

/** Makes a test of a flag an unread gate, where a call may get past it without the step that the flag stands for. */
export function doubtFlags(kit: Kit, contracts: readonly Contract[]): void {
  const flags = contracts.flatMap(flagsSetBy);
  const byModel = new Set(flags.filter((flag) => flag.isSetByModel).map(({ name }) => name));
  const contexts = kit.code.calls.flatMap((call) => option(call, 'context', 'deps') ?? []);
  for (const gate of contracts.flatMap(({ gates }) => gates)) {
    if (gate.kind !== 'fact' || !isFlag(gate.fact)) continue;
    const { name } = gate.fact;
    gate.fact.startsUnset = contexts.length > 0 && contexts.every((one) => leavesUnset(one, name));
  }
  if (flags.length === 0) return;
  const doubtAbout = ({ name, passesUnset }: Flag, contract: Contract): string | undefined => {
    if (byModel.has(name)) return `\`${name}\` is set from an argument that the model chooses`;
    if (flagsSetBy(contract).some((flag) => flag.name === name && flag.isSetUntested))
      return `the tool sets \`${name}\` itself before it tests it`;
    return passesUnset && contexts.some((context) => lacks(context, name))
      ? `this stops only \`false\`, and a run may start with \`${name}\` unset`
      : undefined;
  };
  for (const contract of contracts) {
    contract.gates = contract.gates.map((gate) => {
      const reason = gate.kind === 'fact' && isFlag(gate.fact) && doubtAbout(gate.fact, contract);
      return reason ? { kind: 'unread', ...kit.gap(gate.span, reason), claimed: false } : gate;
    });
  }
}
