import { getOrCreate } from '../../util/maps.js';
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
  private readonly byField = new Map<Holder, MultiMap<string | undefined, Access>>();

  add(access: Access): void {
    this.byHolder.add(access.variable.holder, access);
  }

  touching(variable: Variable): readonly Access[] {
    const { holder, path } = variable;
    if (path.length === 0) return this.byHolder.of(holder);
    const fields = getOrCreate(this.byField, holder, () =>
      MultiMap.groupBy(this.byHolder.of(holder), (access) => access.variable.path[0]),
    );
    const near = fields.of(undefined).concat(fields.of(path[0]));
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
        this.indexStep(edge, position, step);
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

  private indexStep(edge: Edge, position: number, step: Step): void {
    if (step.kind === 'write') {
      for (const { target, value } of step.writes) {
        if (value) this.indexRead(edge, position, [value]);
        this.writes.add({ edge, variable: target, position });
      }
    } else if (step.kind === 'assume') {
      const { condition } = step;
      this.indexRead(edge, position, [condition]);
      for (const variable of condition.variables) this.tests.add(variable, condition);
      this.countingLimit = Math.max(this.countingLimit, limitIn(condition, this.system.state));
    } else if (step.kind === 'call') this.indexRead(edge, position, termsOfCall(step.call));
    else if (step.kind === 'store') this.indexRead(edge, position, step.fact.keys);
    else if (step.kind === 'flow')
      for (const { from } of step.flows) this.indexRead(edge, position, from);
  }

  private indexRead(edge: Edge, position: number, terms: readonly Term[]): void {
    for (const term of terms) {
      for (const part of subtermsOf(term)) {
        if (part.kind === 'variable') this.reads.add({ edge, variable: part, position });
        else if (part.kind === 'constant') this.constants.add(part.key, edge);
        else if (part.kind === 'fact') this.valueReaders.add(part.name, { edge, term: part });
      }
    }
  }
}

function termsOfCall(call: Invocation): Term[] {
  const terms = [...call.inputs, ...call.contract.where.map(({ value }) => call.bind(value))];
  const needs = [...call.requirements.values()].flat();
  for (const { definition } of needs) if (definition) terms.push(definition);
  for (const { fact, when } of [...needs, ...call.losses, ...call.gains])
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
