import { computed } from '../../../code/make.js';
import { asksPerson } from '../../../code/summary/answers.js';
import { pathOf, sourcesOf } from '../../../code/summary/flow.js';
import { callsIn, type Summary } from '../../../code/trace.js';
import type { CallValue, Value } from '../../../code/value.js';
import { getOrCreate } from '../../../util/maps.js';
import { armOf, type Arm } from '../../kit/dispatch/arms.js';
import { ownArms } from '../../kit/dispatch/own-arms.js';
import {
  looksLikeName,
  nameTestsIn,
  Selector,
  type NameTest,
} from '../../kit/dispatch/selector.js';
import type { Kit } from '../../kit/kit.js';
import { requestOf } from './requests.js';

/** The hand-written code that answers a model's tool calls. */
export interface ToolLoop {
  /** The requests that it makes, as they are in the arms' events. */
  readonly requests: readonly CallValue[];
  readonly arms: ReadonlyMap<string, Arm>;
  /** Every name that it compares a call's name with. */
  readonly tested: readonly NameTest[];
  /** Whether a call of this name would lead to a question to a person. */
  isAskedAbout(name: string): boolean;
}

const REQUEST_RESULTS = /^(tool_calls|function_calls?|functionCalls?|content|output|parts)$/;

function isRequest(value: Value): value is CallValue {
  return value.kind === 'call' && requestOf(value) !== undefined;
}

/** The names of calls whose arguments the code reads out of a reply, whether or not it tests them. */
function namesBesideArguments(summary: Summary): Value[] {
  const all = computed(callsIn(summary)[0]?.span ?? summary.result.span, ...callsIn(summary));
  return sourcesOf(all).flatMap((value) => {
    if (value.kind !== 'member' || !['arguments', 'input', 'args'].includes(value.name ?? ''))
      return [];
    const { root, path } = pathOf(value);
    const isCall = path.some((name) => REQUEST_RESULTS.test(name)) || isRequest(root);
    return isCall ? [{ ...value, name: 'name' }] : [];
  });
}

const indexes = new WeakMap<Summary, NameTest[]>();

function testsOf(summary: Summary): NameTest[] {
  return getOrCreate(indexes, summary, () => nameTestsIn(summary));
}

function choosing(run: Summary, names: readonly string[]): NameTest[] {
  return testsOf(run).filter(
    ({ value, subject }) =>
      names.includes(value) && (looksLikeName(subject) || subject.kind === 'unknown'),
  );
}

/** It is looked for where the request is made, and then, as with streams and callbacks, in the code that tests most of the names. */
function dispatchingCode(
  { code }: Kit,
  { within, moment }: CallValue,
  names: readonly string[],
): Summary {
  const score = (run: Summary): number =>
    new Set(choosing(run, names).map(({ value }) => value)).size;
  const isOwn = score(within) > 0 || namesBesideArguments(within).length > 0;
  const others = isOwn ? [] : code.runs.filter((run) => !callsIn(run).some(isRequest));
  const run = others.reduce((best, other) => (score(other) > score(best) ? other : best), within);
  // A summary takes shared state to be unknown, where the first run of a module sees its first value.
  const outermost = run.of ?? (run === within ? moment.helpers[0]?.callee : undefined);
  const summary = outermost && code.summarise(outermost);
  return summary && score(summary) >= score(run) ? summary : run;
}

export function findLoop(kit: Kit, request: CallValue, names: readonly string[]): ToolLoop {
  const summary = dispatchingCode(kit, request, names);
  const subjects = choosing(summary, names).map(({ subject }) => subject);
  const selector = new Selector([...subjects, ...namesBesideArguments(summary)]);
  const requests = callsIn(summary).filter(isRequest);
  const dispatcher = { summary, selector, span: request.span, requests };
  const tested = testsOf(summary).filter(({ subject }) => selector.isName(subject));
  const questions = (name: string): number =>
    callsIn(armOf(dispatcher, name).summary).filter(asksPerson).length;
  const isAskedAbout = (name: string): boolean => questions(name) > questions('');
  const arms = [...ownArms(dispatcher, names)].map(
    ([name, arm]) => [name, withResults(arm)] as const,
  );
  return { requests, arms: new Map(arms), tested, isAskedAbout };
}

/** A loop hands results to the model in too many ways to follow, so whatever an arm reads is taken to be its result. */
function withResults(arm: Arm): Arm {
  const calls = callsIn(arm.summary).filter((call) => !asksPerson(call));
  return { ...arm, summary: { ...arm.summary, result: computed(arm.arguments.span, ...calls) } };
}
