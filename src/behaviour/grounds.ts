// What the conditions of a grant turn on.
import { isCode } from '../code/evaluate/state.js';
import { dependsOn, partsOf, pathOf } from '../code/flow.js';
import { valuesIn } from '../code/make.js';
import { methodOf, originOf, receiverOf } from '../code/origin.js';
import { optionsOf, stringOf } from '../code/read.js';
import { AFTER_ERROR, CALLED_BACK, LOOP_VARIABLE, SETTLED_ELSEWHERE } from '../code/trace.js';
import type { Value } from '../code/value.js';
import { classifyCall } from '../libraries/index.js';
import { isFromRequest, isSetting } from '../libraries/surroundings.js';
import { recursive } from '../util/memoize.js';
import { asksPerson } from './answers.js';
import { isUnrecognised } from './effects.js';

/**
 * `course`: how the run goes, which is nobody's decision. `name`, `arguments`: those of the request.
 * `given`: a caller, a store or another function supplies it. `setting`: it is fixed apart from any request.
 */
export type Sort = 'course' | 'name' | 'arguments' | 'question' | 'given' | 'setting' | 'unread';

export interface Ground {
  readonly value: Value;
  readonly sort: Sort;
}

/** The frameworks' own words for the parts of a request. */
const NAME = /^(name|tool_?name)$/i;
const ARGUMENTS = /^(arguments|args(_as_\w+)?|params|input|agent)$/;

/** What a value is a part or a product of. */
function holdersOf(value: Value): Value[] {
  if (value.kind === 'member') return [value.of];
  if (value.kind === 'call') return [value.callee];
  if (value.kind === 'parameter') return value.suppliedBy ? [value.suppliedBy] : [];
  if (value.kind === 'state') return [value.initial];
  return value.kind === 'union' ? optionsOf(value) : [];
}

export class Grounds {
  /** Whether it is the framework's, or is reached from something that is. */
  readonly isOwn: (value: Value) => boolean;
  private readonly found = new Map<Value, Ground[]>();

  constructor(isFramework: (value: Value) => boolean) {
    this.isOwn = recursive<Value, boolean>(
      (value, inner) => isFramework(value) || holdersOf(value).some(inner),
    );
  }

  /** The values that a test is worked out from. */
  of(test: Value): Ground[] {
    const known = this.found.get(test);
    if (known) return known;
    const grounds: Ground[] = [];
    const reached = new Set([test]);
    for (const value of reached) {
      const sort = this.sortOf(value);
      if (sort) grounds.push({ value, sort });
      else for (const part of inputsOf(value)) reached.add(part);
    }
    this.found.set(test, grounds);
    return grounds;
  }

  /** Whether it is looked up by something that tells one request from another. */
  isKeyed(value: Value): boolean {
    const isRequest = (part: Value): boolean =>
      this.of(part).some((ground) => ground.sort === 'course' && this.isOwn(ground.value));
    if (value.kind === 'member')
      return (value.key !== undefined && isRequest(value.key)) || this.isKeyed(value.of);
    if (value.kind === 'operation') return value.operands.some(isRequest);
    return value.kind === 'call' && (valuesIn(value).some(isRequest) || this.isKeyed(value.callee));
  }

  private sortOf(value: Value): Sort | undefined {
    if (value.kind === 'union') return undefined;
    if (value.kind === 'unknown') {
      if (value.isUnfollowed) return 'unread';
      if (value.reason === AFTER_ERROR || value.reason === CALLED_BACK) return 'course';
      if (value.reason === SETTLED_ELSEWHERE) return 'unread';
      return value.reason === LOOP_VARIABLE || isSetting(value) ? 'setting' : undefined;
    }
    if (asksPerson(value)) return 'question';
    if (this.isOwn(value)) return sortOfPart(value);
    if (value.kind === 'operation') {
      const container = value.operator === 'in' ? value.operands[1] : undefined;
      return container && this.sortOf(container) === 'given' ? 'given' : undefined;
    }
    if (isSetting(value)) return 'setting';
    const { root } = pathOf(value);
    if (root.kind === 'parameter') return root.suppliedBy ? 'unread' : 'given';
    if (root.kind === 'state') return 'given';
    if (root.kind === 'external') return root.module === '' ? undefined : 'setting';
    if (root.kind !== 'call' || asksPerson(root) || isCode(root)) return undefined;
    if (dependsOn(root.callee, asksPerson)) return undefined;
    if (classifyCall(root)?.effect !== undefined) return 'given';
    const table = methodOf(root) === 'get' ? receiverOf(root) : undefined;
    if (table && this.sortOf(table) === 'given') return 'given';
    if (!isUnrecognised(root)) return undefined;
    return valuesIn(root).length === 0 && isFromRequest(root) ? 'given' : 'unread';
  }
}

function sortOfPart(value: Value): Sort {
  const { path } = originOf(value);
  const isTextMethod = value.kind === 'call' && methodOf(value) !== undefined;
  if (path.slice(1).some((name) => ARGUMENTS.test(name))) return 'arguments';
  if (value.kind === 'member') return NAME.test(value.name ?? '') ? 'name' : 'course';
  const receiver = isTextMethod ? receiverOf(value) : undefined;
  return receiver && sortOfPart(receiver) === 'name' ? 'name' : 'course';
}

function inputsOf(value: Value): readonly Value[] {
  if (value.kind === 'union') return value.options.flatMap((one) => [one.value, ...one.when]);
  if (value.kind !== 'call') return partsOf(value);
  return [receiverOf(value) ?? [], valuesIn(value).filter((one) => !isCode(one))].flat();
}

/** The tests that make up some conditions, each after its parts. */
export function testsIn(conditions: readonly Value[]): Value[] {
  const [seen, tests] = [new Set<Value>(), [] as Value[]];
  const add = (value: Value): void => {
    if (seen.has(value)) return;
    seen.add(value);
    if (value.kind === 'operation' || value.kind === 'union') inputsOf(value).forEach(add);
    tests.push(value);
  };
  conditions.forEach(add);
  return tests;
}

/** The written members of a list, a set or a table. */
export function wordsIn(container: Value | undefined): string[] | undefined {
  if (container?.kind === 'record')
    return container.rest.length === 0 ? [...container.fields.keys()] : undefined;
  if (container?.kind !== 'list') return undefined;
  const words = container.items.flatMap((item) => (item.maybe ? [] : (stringOf(item.value) ?? [])));
  return words.length === container.items.length ? words : undefined;
}
