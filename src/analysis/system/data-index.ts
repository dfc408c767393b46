import { MultiMap } from '../../util/multi-map.js';
import {
  contains,
  overlaps,
  subtermsOf,
  type Holder,
  type Term,
  type Variable,
} from '../logic/terms.js';
import type { Edge, Invocation, Point, Step } from './graph.js';
import { PointSet } from './point-set.js';
import type { System } from './system.js';

interface Access {
  readonly edge: Edge;
  readonly variable: Variable;
  /** The number of the step on its edge. */
  readonly position: number;
}

/** Accesses by holder and by first field, so that one field of a large state is found without the others. */
class AccessTable {
  private readonly byHolder = new MultiMap<Holder, Access>();
  private readonly byField = new MultiMap<Variable, Access>();

  add(access: Access): void {
    const { holder, path } = access.variable;
    this.byHolder.add(holder, access);
    this.byField.add(path.length > 1 ? holder.at(path.slice(0, 1)) : access.variable, access);
  }

  touching(variable: Variable): readonly Access[] {
    const { holder, path } = variable;
    if (path.length === 0) return this.byHolder.of(holder);
    const near = [
      ...this.byField.of(holder.at([])),
      ...this.byField.of(holder.at(path.slice(0, 1))),
    ];
    return near.filter((access) => overlaps(access.variable, variable));
  }
}

/** Which edges read and write each variable, and where its value can still matter. */
export class DataIndex {
  private readonly reads = new AccessTable();
  private readonly writes = new AccessTable();
  private readonly constants = new MultiMap<string, Edge>();
  private readonly ranges = new Map<string, PointSet>();
  /** The conditions with which routers test each variable. */
  readonly tests = new MultiMap<Variable, Term>();
  /** The facts whose values conditions read, by name. */
  readonly valueReaders = new MultiMap<string, { readonly edge: Edge; readonly term: Term }>();
  /** Past this, no test of the state can tell one count from the next. */
  countingLimit = 1;

  constructor(private readonly system: System) {
    for (const edge of system.edges) {
      edge.steps.forEach((step, position) => {
        for (const term of this.termsOf(step)) this.indexRead(edge, position, term);
        if (step.kind === 'write') {
          for (const { target } of step.writes)
            this.writes.add({ edge, variable: target, position });
        } else if (step.kind === 'assume') {
          for (const variable of step.condition.variables) this.tests.add(variable, step.condition);
          this.countingLimit = Math.max(this.countingLimit, limitIn(step.condition, system.state));
        }
      });
    }
  }

  readers(variable: Variable): Edge[] {
    return this.reads.touching(variable).map(({ edge }) => edge);
  }

  writers(variable: Variable): Edge[] {
    return this.writes.touching(variable).map(({ edge }) => edge);
  }

  /** The points from which a variable may be read before it is next written, or a constant may be mentioned. */
  liveRange(term: Term): PointSet {
    let range = this.ranges.get(term.key);
    if (range === undefined) {
      range =
        term.kind === 'variable'
          ? this.rangeOfVariable(term)
          : this.reaching(this.constants.of(term.key));
      this.ranges.set(term.key, range);
    }
    return range;
  }

  private rangeOfVariable(variable: Variable): PointSet {
    const overwritten = new Map<Edge, number>();
    for (const { edge, variable: target, position } of this.writes.touching(variable)) {
      if (contains(target, variable))
        overwritten.set(edge, Math.min(position, overwritten.get(edge) ?? position));
    }
    const uses = this.reads
      .touching(variable)
      .filter(({ edge, position }) => position <= (overwritten.get(edge) ?? position));
    return this.reaching(
      uses.map(({ edge }) => edge),
      overwritten,
    );
  }

  private reaching(uses: readonly Edge[], stops?: ReadonlyMap<Edge, unknown>): PointSet {
    const range = new PointSet(this.system.points.length);
    const waiting: Point[] = uses.map(({ from }) => from);
    for (let point = waiting.pop(); point; point = waiting.pop()) {
      if (!range.add(point)) continue;
      for (const edge of point.into) if (!stops?.has(edge)) waiting.push(edge.from);
    }
    return range;
  }

  private indexRead(edge: Edge, position: number, term: Term): void {
    for (const part of 'operands' in term ? subtermsOf(term) : [term]) {
      if (part.kind === 'variable') this.reads.add({ edge, variable: part, position });
      else if (part.kind === 'constant') this.constants.add(part.key, edge);
      else if (part.kind === 'fact') this.valueReaders.add(part.name, { edge, term: part });
    }
  }

  private termsOf(step: Step): readonly Term[] {
    switch (step.kind) {
      case 'assume':
        return [step.condition];
      case 'write':
        return step.writes.flatMap(({ value }) => value ?? []);
      case 'call':
        return termsOfCall(step.call);
      case 'flow':
        return step.flows.flatMap(({ from }) => from);
      default:
        return [];
    }
  }
}

function termsOfCall(call: Invocation): Term[] {
  const terms = [...call.inputs, ...call.contract.where.map(({ value }) => call.bind(value))];
  for (const { fact, when } of [...call.requirements.values(), ...call.losses, ...call.gains])
    terms.push(when, ...fact.keys);
  for (const { value } of call.gains) if (value) terms.push(value);
  for (const barrier of call.barriers) {
    if (barrier.kind === 'fact') terms.push(...barrier.fact.keys);
    if ('when' in barrier) terms.push(barrier.when);
    if (barrier.kind === 'condition') terms.push(barrier.condition);
  }
  return terms;
}

function limitIn(condition: Term, state: Holder): number {
  if (!condition.variables.some(({ holder }) => holder === state)) return 0;
  const sizes = subtermsOf(condition).map((part) =>
    part.kind === 'constant' && typeof part.value === 'number'
      ? Math.ceil(Math.abs(part.value)) + 1
      : 0,
  );
  return Math.max(...sizes);
}
