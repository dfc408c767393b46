import type { Invariant } from '../../model/invariant.js';
import type { Value } from '../../policy/evaluate.js';
import {
  applyChanges,
  createRunState,
  heldAt,
  valueOfFact,
  type Change,
  type RunState,
} from '../../policy/step/state.js';
import { overlaps, type Variable } from '../logic/terms.js';
import type { Invocation } from '../system/graph.js';

/** The step function's state for a run in which each delegate has facts of its own, and approvals can be voided. */
export class Scopes {
  readonly main = createRunState();
  private readonly states = new Map([[0, this.main]]);
  private readonly lasting = new Set<string>();
  /** By tool: what has been rewritten since its approval. */
  private readonly rewritten = new Map<string, Variable[]>();

  of(scope: number): RunState {
    const { calls, turns, automata } = this.main;
    const state = this.states.get(scope) ?? { ...createRunState(), calls, turns, automata };
    this.states.set(scope, state);
    return state;
  }

  /** A new conversation keeps only these facts, and the counts that all conversations share. */
  restart(kept: ReadonlySet<string>, invariants: readonly Invariant[]): void {
    const { facts, approvals, automata } = this.main;
    for (const name of facts.keys()) if (!kept.has(name)) facts.delete(name);
    for (const { name, across } of invariants) if (!across) automata.delete(name);
    approvals.clear();
    this.lasting.clear();
  }

  leave(scope: number): void {
    this.states.delete(scope);
  }

  /** What is established stays in its scope. What is lost is lost everywhere. */
  apply(scope: number, changes: readonly Change[]): void {
    const own = this.of(scope);
    for (const state of this.states.values()) {
      applyChanges(
        state,
        state === own
          ? changes
          : changes.filter(({ kind }) => kind !== 'establish' && kind !== 'approve'),
      );
    }
  }

  lapse(name: string): void {
    for (const table of [...this.states.values()].map(({ facts }) => facts.get(name))) {
      for (const [key, { expiresAfter }] of table ?? [])
        if (expiresAfter?.unit === 'time') table?.delete(key);
    }
  }

  factValue(scope: number, name: string, keys: readonly Value[]): Value {
    return valueOfFact(heldAt(this.of(scope), name, keys, 0));
  }

  grant(tool: string, lasting: boolean): void {
    if (lasting) this.lasting.add(tool);
    else this.apply(0, [{ kind: 'approve', tool }]);
    if (!lasting) this.rewritten.set(tool, []);
  }

  revoke(tools: readonly string[] = [...this.lasting]): string[] {
    return tools.filter((tool) => this.lasting.delete(tool));
  }

  rewrite(variables: readonly Variable[]): void {
    for (const tool of this.main.approvals) this.rewritten.get(tool)?.push(...variables);
  }

  hasLastingApproval({ tool, scope }: Invocation): boolean {
    return scope === 0 && this.lasting.has(tool);
  }

  /** Whether the call has an approval that was given for other values. */
  hasVoidApproval({ tool, inputs, scope }: Invocation): boolean {
    const rewritten = this.of(scope).approvals.has(tool) ? this.rewritten.get(tool) : undefined;
    return (
      rewritten?.some((variable) => inputs.some((input) => overlaps(input, variable))) ?? false
    );
  }
}
