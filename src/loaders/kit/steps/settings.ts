// What a test comes to while the settings that it reads have their defaults.
import { SETTABLE } from '../../../code/evaluate/classes.js';
import { methodOf, originOf, receiverOf } from '../../../code/origin.js';
import { argumentOf, stringOf } from '../../../code/read.js';
import type { OperationValue, Value } from '../../../code/value.js';
import type { Kit } from '../kit.js';

const MAX_DEPTH = 16;

/** What a value is by default. `undefined`: that is not known. */
type Default = string | number | boolean | null | undefined;

const TIDIES = new Map<string | undefined, (text: string) => string>([
  ['lower', (text) => text.toLowerCase()],
  ['toLowerCase', (text) => text.toLowerCase()],
  ['strip', (text) => text.trim()],
  ['trim', (text) => text.trim()],
]);

/** The name of the environment variable that a value reads, and what stands in for it. */
function variableIn(value: Value): { name: string; fallback?: Value | Default } | undefined {
  const { module, path } = originOf(value);
  const written = [module, ...path].join('.');
  if (value.kind === 'call' && /^os\.(getenv|environ\.get)\.\(\)$/.test(written))
    return {
      name: stringOf(argumentOf(value, 0)) ?? '',
      fallback: argumentOf(value, 1, 'default'),
    };
  const name = /^(?:os\.environ|\.?process\.env)\.(\w+)$/.exec(written)?.[1];
  const fallback = value.kind === 'member' ? value.fallback : undefined;
  return name === undefined ? undefined : { name, fallback };
}

/** Evaluates with no setting given, and notes the settings that it meets. */
class Defaults {
  readonly names: string[] = [];
  /** Conditions share their parts, so each is worked out once. */
  private readonly known = new Map<Value, Default>();

  constructor(private readonly kit: Kit) {}

  of(value: Value | Default, depth = 0): Default {
    if (typeof value !== 'object' || value === null) return value;
    if (depth > MAX_DEPTH) return undefined;
    if (!this.known.has(value)) this.known.set(value, this.workOut(value, depth));
    return this.known.get(value);
  }

  private workOut(value: Value, depth: number): Default {
    const inner = (part: Value | Default): Default => this.of(part, depth + 1);
    if (value.kind === 'literal') return value.value ?? null;
    if (value.kind === 'string') return stringOf(value);
    if (value.kind === 'operation') return operate(value, inner);
    if (value.kind === 'union')
      return inner(value.options.find(({ when }) => when.length > 0 && when.every(inner))?.value);
    if (value.kind === 'unknown' && value.reason === SETTABLE) {
      this.names.push(this.kit.quote(value.span));
      return inner(value.from[0]);
    }
    const variable = variableIn(value);
    if (variable) {
      this.names.push(variable.name);
      return inner(variable.fallback ?? null);
    }
    if (value.kind !== 'call') return undefined;
    const tidy = TIDIES.get(methodOf(value));
    const text = tidy && inner(receiverOf(value));
    return typeof text === 'string' ? tidy?.(text) : undefined;
  }
}

function operate({ operator, operands }: OperationValue, of: (part?: Value) => Default): Default {
  const [, right] = operands;
  const [left, ...rest] =
    operator === 'in' && right?.kind === 'list'
      ? [operands[0], ...right.items.map(({ value }) => value)].map(of)
      : operands.map(of);
  if (left === undefined) return undefined;
  if (operator === 'not') return !left;
  if (operator === '??') return left ?? rest[0];
  if (operator === '&&' || operator === '||') {
    const all = [left, ...rest];
    return all.at(all.findIndex((part) => part === undefined || !part === (operator === '&&')));
  }
  const isComparison = operator === '==' || (operator === 'in' && right?.kind === 'list');
  return isComparison && !rest.includes(undefined) ? rest.includes(left) : undefined;
}

/** The setting that a test reads, and whether the test holds while that has its default. */
export function settingIn(kit: Kit, test: Value): { name: string; holds: boolean } | undefined {
  const defaults = new Defaults(kit);
  const holds = defaults.of(test);
  const name = defaults.names[0]?.match(/\w+/)?.[0];
  return name === undefined || holds === undefined ? undefined : { name, holds: Boolean(holds) };
}
