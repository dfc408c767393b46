import { partsOf, type Expression, type Reference } from '../../../model/expression.js';
import { inputsOf, type Action } from '../../../model/workflow.js';
import { MultiMap } from '../../../util/multi-map.js';
import { afterId, type Step, type StepAction } from './step.js';

/** Who had a say in a value: a model, whoever started the run, a person who was asked, or a service. */
export type Origin = 'model' | 'requester' | 'person' | 'service';

/** Traces the values of a drawn graph back through the steps that only reshape data. */
export class Origins {
  private readonly fields = new Set<string>();
  private readonly readers = new MultiMap<string, string>();
  private readonly origins = new Map<string, Set<Origin>>();

  constructor(steps: Iterable<Step>) {
    const actions = [...steps].flatMap(({ id, action, after }): [string, StepAction | Action][] => [
      [id, action],
      [afterId(id), after ?? { kind: 'none' }],
    ]);
    for (const [id, action] of actions) {
      if (action.kind !== 'compute') continue;
      for (const name of Object.keys(action.fields ?? {})) this.fields.add(keyOf('node', id, name));
    }
    for (const [id, action] of actions) this.define(id, action);
    this.spread();
  }

  of(...expressions: readonly Expression[]): Set<Origin> {
    const found = new Set<Origin>();
    for (const part of expressions.flatMap(partsOf)) {
      if (part.kind === 'chosen') found.add('model');
      if (part.kind !== 'reference') continue;
      if (part.root === 'input') found.add('requester');
      for (const origin of this.origins.get(this.keyRead(part)) ?? []) found.add(origin);
    }
    return found;
  }

  /** Whether a model makes a part of the value. If it only had a say in a mixture that the value is taken from, that is open. */
  isModelMade(value: Expression): boolean | undefined {
    const parts = partsOf(value).filter(({ kind }) => kind === 'chosen' || kind === 'reference');
    const touched = parts.map((part) => this.of(part)).filter((origins) => origins.has('model'));
    if (touched.length === 0) return false;
    return touched.some(({ size }) => size === 1) || undefined;
  }

  private define(id: string, action: StepAction | Action): void {
    const key = keyOf('node', id);
    if (action.kind === 'agent') this.origins.set(key, new Set(['model']));
    if (action.kind === 'tool') this.origins.set(key, new Set(['service']));
    if (action.kind === 'approval') this.origins.set(key, new Set(['person']));
    if (action.kind === 'compute' || action.kind === 'iterate') this.flow(inputsOf(action), key);
    if (action.kind === 'compute') {
      for (const [name, { value }] of Object.entries(action.fields ?? {})) {
        this.flow([value], keyOf('node', id, name));
      }
    }
    if (action.kind === 'set') {
      for (const [name, { value }] of Object.entries(action.values)) {
        this.flow([value], keyOf('state', name));
      }
    }
  }

  private flow(sources: readonly Expression[], key: string): void {
    this.origins.set(key, new Set([...(this.origins.get(key) ?? []), ...this.of(...sources)]));
    for (const part of sources.flatMap(partsOf)) {
      if (part.kind !== 'reference') continue;
      this.readers.add(this.keyRead(part), key);
    }
  }

  private spread(): void {
    const changed = [...this.origins.keys()];
    for (const key of changed) {
      for (const reader of this.readers.get(key) ?? []) {
        const known = this.origins.get(reader) ?? new Set();
        const all = new Set([...known, ...(this.origins.get(key) ?? [])]);
        this.origins.set(reader, all);
        if (all.size > known.size) changed.push(reader);
      }
    }
  }

  private keyRead({ root, path }: Reference): string {
    const field = keyOf(root, ...path.slice(0, 2));
    return this.fields.has(field) ? field : keyOf(root, ...path.slice(0, 1));
  }
}

function keyOf(...parts: string[]): string {
  return JSON.stringify(parts);
}
