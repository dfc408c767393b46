import { pathOf, sourcesOf } from '../../../code/flow.js';
import { listOf, valuesIn } from '../../../code/make.js';
import { methodOf } from '../../../code/origin.js';
import { stringOf } from '../../../code/read.js';
import { stepsOf, type Summary } from '../../../code/trace.js';
import type { Value } from '../../../code/value.js';
import { spanKey, type Located } from '../../../model/span.js';
import { recursive } from '../../../util/memoize.js';

/** A comparison of some value with a written name. */
export interface NameTest extends Located<string> {
  readonly subject: Value;
}

const CONNECTIVES = new Set(['&&', '||', 'not', 'some', 'every']);
const ARGUMENT_FIELDS = new Set(['arguments', 'input', 'args', 'parsed_arguments']);
const DECODERS =
  /^(parse(Async)?|loads|model_validate(_json)?|parse_obj|parse_raw|(literal_)?eval|dict)$/;

/** Every comparison with a string that decides a branch of the code. */
export function nameTestsIn({ trace, result, events }: Summary): NameTest[] {
  const tests = new Set(
    stepsOf(trace).flatMap((step) => (step.kind === 'branch' ? [step.test] : [])),
  );
  // Arms that only compute a value leave no branch, and show in the choice of that value.
  const used = events.flatMap((event) =>
    event.kind === 'call' ? valuesIn(event.call) : event.value,
  );
  const isLeaf = ({ kind }: Value): boolean =>
    !['string', 'list', 'record', 'union'].includes(kind);
  for (const value of sourcesOf(listOf([result, ...used], result.span), isLeaf))
    for (const { when } of value.kind === 'union' ? value.options : [])
      for (const test of when) tests.add(test);
  const found: NameTest[] = [];
  for (const test of tests) {
    if (test.kind !== 'operation') continue;
    if (CONNECTIVES.has(test.operator)) for (const operand of test.operands) tests.add(operand);
    const written = test.operands.find((operand) => stringOf(operand) !== undefined);
    const subject = test.operands.find((operand) => operand !== written);
    const value = stringOf(written);
    if (test.operator === '==' && written && subject && value !== undefined) {
      found.push({ value, span: written.span, subject });
    }
  }
  return found;
}

/** Whether a value is called what the name of a tool call is called. */
export function looksLikeName(value: Value): boolean {
  const name = value.kind === 'member' || value.kind === 'parameter' ? value.name : undefined;
  return /name$|^(tool|func|function|fn)$/i.test(name ?? '');
}

/** A call and what stands in for its result are one place. */
function placeOf({ kind, span }: Value, path: readonly string[]): string {
  return [kind === 'unknown' ? 'call' : kind, spanKey(span), ...path].join('.');
}

/** Tells which values of a dispatcher are the name of the call in hand, and which are its arguments. */
export class Selector {
  /** By where each is written, so that it fits any evaluation of the same code. */
  private readonly places = new Set<string>();

  constructor(private readonly names: readonly Value[]) {
    for (const { root, path } of names.map(pathOf)) this.places.add(placeOf(root, path));
  }

  /** `calls[0].name`, in code that also goes through all the calls. Any other tool may come first. */
  isFirstOfSeveral(value: Value): boolean {
    const { root, path } = pathOf(value);
    const index = path.lastIndexOf('0');
    return index >= 0 && this.places.has(placeOf(root, path.with(index, '*')));
  }

  /** Whether it is the list of all the calls of one reply. */
  isBatch(value: Value): boolean {
    const { root, path } = pathOf(value);
    const start = placeOf(root, [...path, '*']);
    return [...this.places].some((place) => place.startsWith(start));
  }

  isName(value: Value): boolean {
    const { root, path } = pathOf(value);
    return this.places.has(placeOf(root, path));
  }

  /** They lie beside the name, as a field or as the next parameter, and stay the arguments when decoded. */
  isArguments(value: Value, known?: Value): boolean {
    return recursive<Value, boolean>(
      (part, inner) => part === known || this.holdsArguments(part, inner),
    )(value);
  }

  private holdsArguments(value: Value, inner: (part: Value) => boolean): boolean {
    switch (value.kind) {
      case 'member':
        return ARGUMENT_FIELDS.has(value.name ?? '') && this.isName({ ...value, name: 'name' });
      case 'parameter':
        return this.names.some(
          (name) =>
            name.kind === 'parameter' &&
            name.of.node === value.of.node &&
            name.index === value.index - 1,
        );
      case 'call': {
        const [encoded] = value.args;
        return !!encoded && DECODERS.test(methodOf(value) ?? '') && inner(encoded.value);
      }
      // A stream delivers them in pieces.
      case 'string':
        return (
          value.pieces.every(({ hole, text }) => hole ?? text === '') &&
          value.pieces.some(({ hole }) => hole && inner(hole))
        );
      case 'union':
        return value.options.some((option) => inner(option.value));
      default:
        return false;
    }
  }
}
