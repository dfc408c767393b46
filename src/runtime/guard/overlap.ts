// The step function takes calls one at a time. These rules keep calls that overlap from gaining by it.
import type { Value } from '../../policy/evaluate.js';
import { selects } from '../../policy/selectors.js';
import { isEnforceable } from '../../policy/step/automata.js';
import { keyOfAll, type Change } from '../../policy/step/state.js';
import { entityOf, type Breach, type Call } from '../../policy/step/step.js';
import type { Terms } from '../rulebook.js';

/** Past this, a fact counts as lost for every entity, so that a call which never returns cannot grow. */
const MAX_UNDERCUTS = 100;

interface Loss {
  readonly name: string;
  readonly keys: readonly Value[];
}

export interface RunningCall {
  /** The `after ... never` invariants that its success will bring into force. */
  readonly arms: readonly { readonly invariant: string; readonly entity: string }[];
  readonly loses: readonly Loss[];
  /** The names of the facts that it may establish. */
  readonly establishes: readonly string[];
  /** What the calls that overlap it have invalidated or consumed, of those facts. */
  undercut: Loss[];
}

type Running = ReadonlyMap<string, RunningCall>;

/** A call that is still running may already have had its effect, so what may not follow it may not start. */
export function racesOf(running: Running, { invariants }: Terms, call: Call): Breach[] {
  return invariants.flatMap((invariant): Breach[] => {
    if (invariant.form !== 'never-after' || !isEnforceable(invariant)) return [];
    if (!selects(invariant.tools, call.tool, call.effect)) return [];
    const entity = entityOf(invariant, call);
    const isArmed = [...running.values()].some(({ arms }) =>
      arms.some((armed) => armed.invariant === invariant.name && armed.entity === entity),
    );
    return isArmed ? [{ kind: 'invariant', invariant, entity }] : [];
  });
}

/** The record of a call that starts now. It and the calls already running are told of each other's losses. */
export function startRunning(
  running: Running,
  { invariants, contract }: Terms,
  call: Call,
  changes: readonly Change[],
): RunningCall {
  const started: RunningCall = {
    arms: invariants
      .filter((each) => each.form === 'never-after' && selects(each.after, call.tool, call.effect))
      .map((invariant) => ({ invariant: invariant.name, entity: entityOf(invariant, call) })),
    loses: changes
      .filter((change) => change.kind === 'lose')
      .map(({ name, keys }) => ({ name, keys })),
    establishes: contract.establishes.map(({ fact }) => fact.name),
    undercut: [],
  };
  for (const other of running.values()) {
    undercut(other, started.loses);
    undercut(started, other.loses);
  }
  return started;
}

/** A check that started before this one may still say yes, and its answer is the older. */
export function overrule(running: Running, id: string, changes: readonly Change[]): void {
  if (running.size < 2) return;
  const withdrawn = changes.filter((change) => change.kind === 'withdraw');
  for (const [other, call] of running) {
    if (other === id) return;
    undercut(
      call,
      withdrawn.map(({ name, keys }) => ({ name, keys })),
    );
  }
}

function undercut(call: RunningCall, losses: readonly Loss[]): void {
  call.undercut.push(...losses.filter(({ name }) => call.establishes.includes(name)));
  if (call.undercut.length > MAX_UNDERCUTS) {
    call.undercut = call.establishes.map((name) => ({ name, keys: [] }));
  }
}

/** A check that overlapped a change may have looked before it, so its finding is not evidence. */
export function isStale(change: Change, { undercut: losses }: RunningCall): boolean {
  if (change.kind !== 'establish') return false;
  const { name, keys } = change.fact;
  return losses.some(
    (loss) =>
      loss.name === name &&
      (loss.keys.length === 0 || keys.length === 0 || keyOfAll(loss.keys) === keyOfAll(keys)),
  );
}
