// Stored records: what a lookup by one of the model's arguments finds, and what a filter says of it.
import { argumentPathOf, pathOf, sourcesOf } from '../code/flow.js';
import { computed, listOf, recordValue, valuesIn } from '../code/make.js';
import { isNothing, jsonOf } from '../code/read.js';
import type { CallValue, Value } from '../code/value.js';
import { callKeyOf, classifyCall } from '../libraries/index.js';
import { readingOf } from '../libraries/queries/index.js';
import type { Filter, Query } from '../libraries/query.js';
import type { Flag } from '../model/behaviour.js';
import { keyOfExpression } from '../model/expression-key.js';
import { binary, literal, reference, type Expression } from '../model/expression.js';
import type { Decision, Doubt, Formula } from '../model/formula.js';
import { contains, type Span } from '../model/span.js';
import { getOrCreate } from '../util/maps.js';
import { serialOf } from '../util/serials.js';
import { compare, holds } from './comparisons.js';
import { firstHolds } from './first-values.js';
import { segmentOf, type Place } from './places.js';
import type { Reading } from './reading.js';
import { ABSENT, constant, only, soleTerm, type Cases, type Term, type Test } from './terms.js';
import { isUnread } from './unread.js';

/** The record that a query is about. */
export interface Selected {
  /** The table, and the field that picks the row. */
  readonly store: string;
  readonly field: string;
  readonly key: Expression;
}

const PRIMARY_KEY = /^(_?id|pk)$/i;

export function conjunctsIn(filter: Filter): Filter[] {
  return filter.kind === 'all' ? filter.parts.flatMap(conjunctsIn) : [filter];
}

function comparesIn(filter: Filter): (Filter & { kind: 'compare' | 'unread' })[] {
  if (filter.kind === 'compare' || filter.kind === 'unread') return [filter];
  return ('parts' in filter ? filter.parts : [filter.part]).flatMap(comparesIn);
}

function unreadFilter(span: Span): Doubt {
  return { kind: 'gate', span, reason: 'part of this filter cannot be read' };
}

export class Records {
  /** Every record that the call looks up or changes. */
  readonly seen: Selected[] = [];
  /** The unread calls that are taken for lookups, by the store that each stands for. */
  readonly presumed = new Map<CallValue, string>();
  private readonly matches = new Map<Query, Formula>();
  private readonly selections = new Map<Query, Selected | undefined>();

  constructor(private readonly reading: Reading) {}

  readonly isFromOutside = (value: Value): boolean =>
    value.kind === 'call' &&
    (isUnread(this.reading, value) || classifyCall(value)?.effect !== undefined);

  selectedBy(query: Query): Selected | undefined {
    if (query.rowOf) return this.selectedBy(query.rowOf);
    if (!this.selections.has(query)) this.selections.set(query, this.select(query));
    return this.selections.get(query);
  }

  /** The condition that some row matches. */
  matched(query: Query): Formula {
    return getOrCreate(this.matches, query, () => {
      const { formulas } = this.reading;
      const { span } = query.call;
      if (query.rowOf) return this.matched(query.rowOf);
      const record = this.selectedBy(query);
      if (!record) {
        const mayHideKey =
          this.reading.program.demands.records.size > 0 &&
          !query.remote &&
          comparesIn(query.filter).some(({ kind }) => kind === 'unread');
        return this.found(this.reading.free(span, mayHideKey ? unreadFilter(span) : undefined));
      }
      const unspent = this.spentBy(query).map((flag) =>
        formulas.not(this.reading.state.atomOf(flag, [record.key], span)),
      );
      const passes = this.satisfies(
        query.filter,
        (field) => this.field(record, field.split('.'), span),
        span,
      );
      return formulas.and(this.exists(record, span), passes, ...unspent);
    });
  }

  /** The value, if it is a part of what a lookup gives. */
  readingIn(value: Value): Cases | undefined {
    const { reading } = this;
    const read = readingOf(value);
    // An answer that is true or false may be an object too, as a response is.
    if (!read && value.kind === 'member' && readingOf(value.of)?.kind === 'exists')
      return only(reading.values.local(value));
    if (!read) return this.presumedIn(value);
    const { query } = read;
    const { root } = pathOf(value);
    const isPromise =
      root.kind === 'call' &&
      reading.calls.has(root) &&
      classifyCall(root)?.promises === true &&
      !root.awaited &&
      root.uses.length === 0;
    if (!reading.calls.has(query.call) || isPromise) return undefined;
    const record = this.selectedBy(query);
    const { span } = value;
    const whole = (): Term => ({ kind: 'object', value: listOf([computed(span)], span) });
    const either = (found: Term, missing: Term): Cases =>
      reading.choose(this.matched(query), only(found), only(missing));
    switch (read.kind) {
      case 'row':
        if (read.path.length > 0 && !record) return undefined;
        if (record && read.path.length > 0)
          return reading.choose(
            this.matched(query),
            this.field(record, read.path, span),
            only(ABSENT),
          );
        // What a service answers for an address that it does not know is an object too.
        return query.remote ? only(whole()) : either(whole(), ABSENT);
      case 'rows':
        return either(whole(), { kind: 'object', value: listOf([], span) });
      case 'count':
        return either(record ? constant(1) : reading.values.local(value), constant(0));
      case 'exists':
        return reading.boolean(this.matched(query));
      case 'status':
        return reading.choose(
          this.matched(query),
          only(constant(200)),
          reading.choose(this.isNotFound(query), only(constant(404)), only(constant(500))),
        );
      case 'error':
        return either(reading.values.local(value), whole());
      case 'envelope':
        return only(whole());
    }
  }

  /** A part of an entry of a map, whose key is the step of the path at `depth`. */
  entry(place: Place, depth: number, span: Span): Cases {
    const record = this.entryAt(place, depth);
    const fields = place.path.slice(depth + 1).map(({ name }) => name ?? '*');
    if (!record || fields.includes('*'))
      return only(
        this.reading.values.local(
          place.path[depth]?.key ?? computed(span),
          `${serialOf(place.root)}${fields.join()}`,
        ),
      );
    const found =
      fields.length > 0
        ? this.field(record, fields, span)
        : only({ kind: 'object', value: listOf([computed(span)], span) });
    return this.reading.choose(this.exists(record, span), found, only(ABSENT));
  }

  /** `$record` means an entry as it is now, whatever calls have made of it. */
  noteEntry(place: Place, test: Test, now: Formula, span: Span): void {
    const { reading } = this;
    const depth = place.path.findIndex(({ keys }) => keys.length > 0);
    const fields = place.path.slice(depth + 1).map(({ name }) => name ?? '*');
    const record =
      depth >= 0 && fields.length > 0 && reading.state.depth === 0
        ? this.entryAt(place, depth)
        : undefined;
    if (
      !record ||
      !reading.program.demands.records.of(keyOfExpression(record.key)).includes(fields.join('.'))
    )
      return;
    const stored = reading.each(this.field(record, fields, span), (term) =>
      holds(reading, term, test, span),
    );
    reading.assume(
      reading.formulas.or(
        reading.formulas.not(this.exists(record, span)),
        reading.formulas.same(stored, now),
      ),
    );
    reading.assume(
      reading.formulas.or(
        this.exists(record, span),
        reading.formulas.not(now),
        firstHolds(reading, place, test, span),
      ),
    );
  }

  /** The flags that an update sets by changing a field that its own filter tests. */
  spentBy(query: Query): Flag[] {
    if (query.action !== 'update') return [];
    return conjunctsIn(query.filter).flatMap((part) => {
      const compares = comparesIn(part).map((one) =>
        one.kind === 'compare' && jsonOf(one.value) !== undefined ? one : undefined,
      );
      const field = compares[0]?.field;
      const value = field === undefined ? undefined : query.sets.get(field);
      if (
        field === undefined ||
        !value ||
        compares.some((one) => one?.field !== field) ||
        this.stillMatches(part, value) !== false
      )
        return [];
      const signature = JSON.stringify([
        part.kind,
        compares.map((one) => [one?.operator, jsonOf(one?.value)]),
      ]);
      return this.reading.program.flags.ofUpdate(query.store, field, part, signature);
    });
  }

  /** The condition that a row passes a test of one field once that is given this value. */
  stillMatches(filter: Filter, value: Value): Formula {
    const { reading } = this;
    // The time, or an id that is made on the spot, is never null.
    const isMade =
      value.kind === 'call' && (value.construct === true || !this.isFromOutside(value));
    const isSupplied =
      soleTerm(reading.values.of(value))?.kind === 'symbol' &&
      comparesIn(filter).every((one) => one.kind === 'compare' && isNothing(one.value));
    const cases =
      isMade || isSupplied
        ? only({ kind: 'object', value: recordValue(value.span) })
        : reading.values.of(value);
    return this.satisfies(filter, () => cases, value.span);
  }

  /** A service that does not give a record may say that there is none, or fail. */
  private isNotFound({ call }: Query): Formula {
    return this.reading.atom(`not found ${String(serialOf(call))}`, () => ({ span: call.span }));
  }

  private satisfies(filter: Filter, field: (name: string) => Cases, span: Span): Formula {
    const { reading } = this;
    const { formulas, values } = reading;
    const inner = (part: Filter): Formula => this.satisfies(part, field, span);
    switch (filter.kind) {
      case 'compare':
        return compare(
          reading,
          field(filter.field),
          filter.operator,
          this.given(filter.value),
          filter.value.span.file === span.file && contains(span, filter.value.span)
            ? filter.value.span
            : span,
        );
      case 'all':
        return formulas.and(...filter.parts.map(inner));
      case 'any':
        return formulas.or(...filter.parts.map(inner));
      case 'not':
        return formulas.not(inner(filter.part));
      case 'when':
        return formulas.choose(values.condition(filter.test), inner(filter.part), true);
      case 'unread':
        return reading.free(span, unreadFilter(span));
    }
  }

  /** `ObjectId(id)` and `id.trim()` stand for the argument. */
  private given(value: Value): Cases {
    const {
      shape,
      keys: [key],
    } = segmentOf(this.reading, { key: value, span: value.span });
    const isArgument = shape === '*' && key?.kind === 'reference' && key.root === 'args';
    return isArgument
      ? only({ kind: 'symbol', expression: key, origin: 'argument', span: value.span })
      : this.reading.values.of(value);
  }

  private select({ filter, store }: Query): Selected | undefined {
    const { records } = this.reading.program.demands;
    const candidates = conjunctsIn(filter).flatMap((part) => {
      const term =
        part.kind === 'compare' && part.operator === '=='
          ? soleTerm(this.given(part.value))
          : undefined;
      if (part.kind !== 'compare' || term?.kind !== 'symbol' || term.origin !== 'argument')
        return [];
      return [
        {
          store: `${store} by ${PRIMARY_KEY.test(part.field) ? 'id' : part.field}`,
          field: part.field,
          key: term.expression,
        },
      ];
    });
    const rank = ({ key, field }: Selected): number =>
      2 * Number(records.has(keyOfExpression(key))) + Number(PRIMARY_KEY.test(field));
    return this.note(candidates.toSorted((a, b) => rank(b) - rank(a))[0]);
  }

  private entryAt({ root, path }: Place, depth: number): Selected | undefined {
    const [key] = path[depth]?.keys ?? [];
    const store = `map ${serialOf(root)} ${path
      .slice(0, depth)
      .map(({ shape }) => shape)
      .join('.')}`;
    return this.note(
      key?.kind === 'reference' && key.root === 'args' ? { store, field: '', key } : undefined,
    );
  }

  /** A call that is not read, is given one argument alone, and whose answer has the fields that the policy asks about. */
  private presumedIn(value: Value): Cases | undefined {
    const { reading } = this;
    const { root, path } = pathOf(value);
    if (root.kind !== 'call' || !isUnread(reading, root) || path.length === 0) return undefined;
    const keys = valuesIn(root)
      .flatMap((one) => sourcesOf(one, (part) => argumentPathOf(part, reading.roles) !== undefined))
      .flatMap((one) =>
        [argumentPathOf(one, reading.roles) ?? []].filter(({ length }) => length > 0),
      );
    const key = keys[0] && keys.length === 1 ? reference('args', ...keys[0]) : undefined;
    if (!key || !reading.program.demands.records.of(keyOfExpression(key)).includes(path.join('.')))
      return undefined;
    const record = { store: `call ${callKeyOf(root)}`, field: '', key };
    this.presumed.set(root, record.store);
    this.note(record);
    return this.field(record, path, value.span);
  }

  private note(record: Selected | undefined): Selected | undefined {
    if (record) this.seen.push(record);
    return record;
  }

  private field({ store, field, key }: Selected, path: readonly string[], span: Span): Cases {
    if (path.join('.') === field)
      return only({ kind: 'symbol', expression: key, origin: 'argument', span });
    return only({
      kind: 'symbol',
      expression: { kind: 'record', key, path: [store, ...path] },
      origin: 'record',
      span,
    });
  }

  private exists({ store, key }: Selected, span: Span): Formula {
    const test = binary({ kind: 'record', key, path: [store] }, '!=', literal(null));
    return this.found(this.reading.atom(keyOfExpression(test), () => ({ span, test })));
  }

  private found(atom: Decision): Formula {
    this.reading.checks.set(atom.atom, 'answer');
    return atom;
  }
}
