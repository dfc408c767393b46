import { recursive } from '../util/memoize.js';
import { methodOf } from '../code/origin.js';
import { callsIn, type Summary } from '../code/trace.js';
import type { Value } from '../code/value.js';
import { argumentFinder, sourcesOf, type Roles } from '../code/flow.js';

const CUTS = /^(?:min|max|clamp|clip|slice|substring)$/;

/** The arguments that a function cuts down to a limit, rather than refusing the call. */
export function clampedIn(summary: Summary, roles: Roles): string[] {
  const calls = callsIn(summary);
  const argumentsIn = argumentFinder(roles);
  const cuts = calls.filter((call) => CUTS.test(methodOf(call) ?? ''));
  // `if (n > 20) n = 20` leaves a choice of two values, made by a comparison.
  const used: Value = {
    kind: 'operation',
    operator: 'some',
    operands: [summary.result, ...calls],
    span: summary.result.span,
  };
  const tests = sourcesOf(used).flatMap((source) =>
    source.kind === 'union'
      ? source.options.flatMap(({ value, when }) =>
          value.kind === 'literal' && typeof value.value === 'number' ? when.slice(-1) : [],
        )
      : [],
  );
  return [...new Set([...cuts, ...tests.filter(recursive(compares))].flatMap(argumentsIn))];
}

function compares(test: Value, inner: (part: Value) => boolean): boolean {
  if (test.kind !== 'operation') return false;
  return /^[<>]=?$/.test(test.operator) || test.operands.some(inner);
}
