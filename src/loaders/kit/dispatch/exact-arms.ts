// A dispatcher is evaluated exactly, once for each name. What it then does is that tool's code.
import { emptyFunction } from '../../../behaviour/evaluation.js';
import type { Start, ToolCode } from '../../../behaviour/stages.js';
import type { Replacer } from '../../../code/evaluate/rounds.js';
import { computed, stringValue } from '../../../code/make.js';
import type { Code } from '../../../code/project.js';
import { booleanOf } from '../../../code/read.js';
import { callsIn, type Event, type WriteEvent } from '../../../code/trace.js';
import type { CallValue, FunctionValue, ParameterValue, Value } from '../../../code/value.js';
import { classifyCall } from '../../../libraries/index.js';
import { changesState } from '../../../model/effect.js';
import { spanKey, type Span } from '../../../model/span.js';
import { option } from '../options.js';
import type { Arm, Dispatcher } from './arms.js';
import { isLookedUp } from './own-arms.js';
import { keyOf, loopsAround, loopsOf, Pass } from './pass.js';
import { Selector } from './selector.js';

export interface ExactArms {
  readonly start: Start;
  /** A tool that leaves no trace in the dispatcher has none. */
  readonly arms: ReadonlyMap<string, ToolCode>;
}

/** The function that a dispatcher finds by the tool's name, as with `globals()[name]`. */
export function namesakeOf(code: Code, name: string, arm: Arm): FunctionValue | undefined {
  return callsIn(arm.summary).some(isLookedUp)
    ? code.runs.find(({ of }) => of?.name === name)?.of
    : undefined;
}

/** The expressions that give that function. */
function lookupsIn(code: Code, name: string, arm: Arm | undefined): Span[] {
  const calls = arm && namesakeOf(code, name, arm) ? callsIn(arm.summary) : [];
  return calls.filter(isLookedUp).map(({ callee }) => callee.span);
}

/** The call in hand is one of the batch, so it can settle a test of some or all of them. */
function settledByCall(selector: Selector, test: Value): Value | undefined {
  if (test.kind !== 'operation' || !['some', 'every'].includes(test.operator)) return undefined;
  const [list, holds] = test.operands;
  return list && selector.isBatch(list) && booleanOf(holds) === (test.operator === 'some')
    ? holds
    : undefined;
}

/** The loops that go round once for each request, or else the one that goes through the calls. */
function roundsOf(
  request: CallValue,
  { requests }: Required<Dispatcher>,
  arms: Iterable<Arm>,
): string[] {
  const asking = [...new Set([request, ...requests].flatMap(loopsOf))];
  const seen = requests.flatMap(loopsOf);
  const deeds = [...arms]
    .flatMap(({ summary }) => summary.events)
    .filter(({ kind }) => kind === 'call' || kind === 'write');
  const around = loopsAround(deeds) ?? seen;
  const outer = requests.length > 0 ? asking.filter((loop) => !seen.includes(loop)) : [];
  const shared = around.filter((loop) => seen.includes(loop));
  return [
    ...(request.within.of ? [] : outer),
    ...(shared.length > 0 ? shared : around.slice(0, 1)),
  ];
}

/** A script is evaluated from its first line, since loading it has already run its loop. */
function codeOf(
  code: Code,
  request: CallValue,
  { summary, requests }: Required<Dispatcher>,
): FunctionValue | undefined {
  const { within } = request;
  if (within.of || requests.length === 0) return summary.of;
  const empty = emptyFunction(within.result.span);
  return { ...empty, node: { ...empty.node, body: code.bodyOf(empty.span.file) } };
}

export function exactArms(
  code: Code,
  request: CallValue,
  dispatcher: Required<Dispatcher>,
  plain: ReadonlyMap<string, Arm>,
): ExactArms | undefined {
  const { selector, span, requests } = dispatcher;
  const fn = codeOf(code, request, dispatcher);
  if (!fn) return undefined;
  const given: ParameterValue = {
    kind: 'parameter',
    index: -1,
    of: fn,
    span,
    type: () => undefined,
  };
  const places = new Set(requests.map((one) => spanKey(one.span)));
  const isRequest = (value: Value): boolean =>
    value.kind === 'call' && places.has(spanKey(value.span));
  const allowsBatches = requests.some(
    (one) => booleanOf(option(one, 'parallelToolCalls')) !== false,
  );
  const replacerFor = (name: string): Replacer => {
    const arm = plain.get(name);
    const namesake = arm && namesakeOf(code, name, arm);
    const lookups = lookupsIn(code, name, arm).map(spanKey);
    return (value) => {
      if (lookups.includes(spanKey(value.span))) return namesake;
      if (allowsBatches && selector.isFirstOfSeveral(value)) return stringValue('', value.span);
      if (selector.isName(value)) return stringValue(name, value.span);
      return selector.isArguments(value, given) ? given : settledByCall(selector, value);
    };
  };
  // A lone tool is compared with a name that is no tool's.
  const names = plain.size > 1 ? [...plain.keys()] : [...plain.keys(), ''];
  const interpret = (loops: readonly string[]): ReturnType<Code['interpretRounds']> =>
    code.interpretRounds(
      fn,
      loops,
      (value) => (isRequest(value) ? computed(value.span) : undefined),
      names.map(replacerFor),
    );
  const inLoops = interpret(roundsOf(request, dispatcher, plain.values()));
  const { run, rounds } = inLoops.rounds.passes.length > 0 ? inLoops : interpret([]);
  if (rounds.passes.length === 0) return undefined;

  const isAsking = (event: Event): boolean => event.kind === 'call' && isRequest(event.call);
  const earlier = run.events.slice(0, rounds.before).find(isAsking);
  const passes = rounds.passes.map((pass) => new Pass(pass, given, isAsking, earlier));
  const isCommon = (event: Event): boolean => passes.every(({ keys }) => keys.has(keyOf(event)));
  const arms = new Map<string, ToolCode>();
  const taken = new Set<string>();
  for (const [index, [name, arm]] of [...plain].entries()) {
    const summary = passes[index]?.armFor(arm, isCommon, lookupsIn(code, name, arm));
    const made = new Set((summary ? callsIn(summary) : []).map((call) => spanKey(call.span)));
    const isMissed = (call: CallValue): boolean =>
      changesState(classifyCall(call)?.effect ?? 'read') && !made.has(spanKey(call.span));
    if (callsIn(arm.summary).some(isMissed)) return undefined;
    if (!summary) continue;
    for (const event of summary.events) taken.add(keyOf(event));
    arms.set(name, {
      run: undefined,
      summary,
      signature: (one) => (one === given ? 'arguments' : 'context'),
    });
  }
  const first = passes[0]?.request;
  const writes = [...run.events, ...(rounds.passes[0]?.events ?? [])].filter(
    (event): event is WriteEvent => event.kind === 'write' && !taken.has(keyOf(event)),
  );
  return {
    arms,
    start: { call: first?.kind === 'call' && request.within.of ? first.call : request, writes },
  };
}
