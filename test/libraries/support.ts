import { classifyCall } from '../../src/libraries/index.js';
import { queryOf, readingOf, targetsOf } from '../../src/libraries/queries/index.js';
import { probe } from '../code/evaluated.js';

function show(value) {
  switch (value.kind) {
    case 'literal':
      return String(value.value);
    case 'string':
      return `'${value.pieces.map((piece) => piece.text ?? `{${show(piece.hole)}}`).join('')}'`;
    case 'parameter':
      return value.name;
    case 'member':
      return `${show(value.of)}.${value.name}`;
    case 'operation':
      return value.operator === 'not'
        ? `!${show(value.operands[0])}`
        : `(${value.operands.map(show).join(` ${value.operator} `)})`;
    default:
      return `<${value.kind}>`;
  }
}

function showFilter(filter) {
  switch (filter.kind) {
    case 'compare':
      return `${filter.field} ${filter.operator} ${show(filter.value)}`;
    case 'not':
      return `not(${showFilter(filter.part)})`;
    case 'when':
      return `when(${show(filter.test)}: ${showFilter(filter.part)})`;
    case 'unread':
      return '?';
    default:
      return `${filter.kind}(${filter.parts.map(showFilter).join(', ')})`;
  }
}

function showQuery({ action, store, filter, sets, needsRow, rowOf }) {
  const assigned = [...sets].map(([name, value]) => `${name}=${show(value)}`).join(' ');
  return [
    action,
    store,
    showFilter(filter),
    rowOf && `of [${showQuery(rowOf)}]`,
    assigned && `set ${assigned}`,
    needsRow && 'or throw',
  ]
    .filter(Boolean)
    .join(' ');
}

/** Ways to look at a function body that follows the header. `a`, `b` and `c` are its parameters. */
export function bodiesAfter(path, header) {
  const run = async (body) => {
    const text =
      path === 'a.py'
        ? `${header}\nasync def f(a, b, c, ctx, n: int):\n  ${body.replaceAll('\n', '\n  ')}`
        : `${header}\nasync function f(a, b, c, ctx) { ${body} }`;
    const { code, value } = await probe(path, `${text}\nprobe(f)`);
    const { events, result } = code.summarise(value);
    return {
      result,
      calls: events.filter((event) => event.kind === 'call').map(({ call }) => call),
    };
  };
  return {
    calls: async (body) => (await run(body)).calls,
    /** Its queries, and any call that is not known. */
    queries: async (body) =>
      (await run(body)).calls
        .flatMap((call) => {
          const [query, known] = [queryOf(call), classifyCall(call)];
          if (query) return known?.effect ? showQuery(query) : 'a query with no effect';
          return known ? [] : 'unknown';
        })
        .join('; '),
    /** What each item of the list that it returns is. */
    readings: async (body) =>
      (await run(body)).result.items
        .map(({ value }) => readingOf(value))
        .map((reading) => (reading ? [reading.kind, ...(reading.path ?? [])].join('.') : '-'))
        .join(' '),
    targets: async (body) =>
      (await run(body)).calls
        .filter((call) => classifyCall(call)?.effect)
        .map((call) => targetsOf(call).map(show).join(' '))
        .join('; '),
  };
}
