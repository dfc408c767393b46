import { conjunction } from '../../../code/logic.js';
import { isSame } from '../../../code/make.js';
import { classifyCall } from '../../../libraries/index.js';
import { isUnrecognised } from '../../../behaviour/effects.js';
import type { Meanings } from '../../../code/expression.js';
import { stepsOf } from '../../../code/trace.js';
import type {
  Attempt,
  CallEvent,
  ExitEvent,
  Helper,
  Loop,
  Step,
  Summary,
  Trace,
  WriteEvent,
} from '../../../code/trace.js';
import type { CallValue, Option, Value } from '../../../code/value.js';
import { literal } from '../../../model/expression.js';
import type { Gap, Span } from '../../../model/span.js';
import type { Action, Target, WorkflowNode } from '../../../model/workflow.js';
import { addBatchLoop, filterOfBatch } from './batch.js';
import type { LooseEnd, StepBuilder } from './builder.js';
import { flatDerived, truthOf } from './simplify.js';
import { beforeLoop, Terms } from './terms.js';

/** What a framework makes of the parts of a function. Each method adds its steps through the walk. */
export interface Reader {
  /** The framework's values, such as its state. */
  readonly meanings: Meanings;
  /** The names of the tools that a model may leave pending. */
  readonly offered?: readonly string[];
  call(call: CallValue, walk: Walk): void;
  /** Whether `call` or `helper` may add a step for it. Code with nothing that matters is passed over unread. */
  matters?(step: CallEvent | Helper): boolean;
  gap(span: Span, reason: string): Gap;
  write?(event: WriteEvent, walk: Walk): void;
  /** Says whether it has added steps that stand for the whole helper. */
  helper?(helper: Helper, walk: Walk): boolean;
  /** Says whether what is thrown is the framework's signal, and has been dealt with. */
  thrown?(event: ExitEvent, walk: Walk): boolean;
}

/** The cases of a union. What a variable held before a loop comes last, since any round may replace it. */
function casesOf(value: Value): readonly Option[] {
  if (value.kind !== 'union') return [{ value, when: [] }];
  const first = value.options.map((option) => beforeLoop(option.value)).find(Boolean);
  if (!first) return value.options;
  const changed = value.options.filter(
    (option) => !beforeLoop(option.value) && !isSame(option.value, first),
  );
  return [...changed, { value: first, when: [] }];
}

/** Turns what a function does into steps: its branches become routes, and its calls whatever the reader says. */
export class Walk extends Terms {
  /** From the last step of a round of a loop over pending calls, back to the loop's start. */
  readonly repeats = new Map<string, string>();
  private readonly landings = new Map<Trace, Map<number, LooseEnd[]>>();
  /** For each `try` around the present step, the edges that lead to its handlers. */
  private readonly failures: LooseEnd[][] = [];

  constructor(
    readonly steps: StepBuilder,
    private readonly reader: Reader,
  ) {
    super((value) => reader.meanings(value));
  }

  /** Adds the step that gives a value. */
  produce(value: Value, action: Action, parts: Partial<WorkflowNode> = {}): WorkflowNode {
    const node = this.steps.add(action, value.span, parts);
    this.results.set(value, node);
    this.produced.add(value);
    if (action.kind === 'tool') node.onError = this.failure();
    return node;
  }

  /** Does something for each value that a union may be, under the conditions that pick it. */
  eachOption(value: Value, work: (option: Value) => void): void {
    const from = ([option, ...rest]: readonly Option[]): void => {
      if (!option || !this.steps.isLive) return;
      if (rest.length === 0) return work(option.value);
      this.branch(
        conjunction(option.when, value.span),
        value.span,
        () => work(option.value),
        () => from(rest),
      );
    };
    from(casesOf(value));
  }

  /** Follows a function. `leave` adds what follows each of its returns, given the value and where it is returned. */
  run(
    { trace, gaps }: Summary,
    leave: (result: Value, span: Span) => void = () => undefined,
  ): void {
    // A helper that was not followed may do anything.
    const gap = gaps[0] && this.reader.gap(gaps[0].span, gaps[0].reason);
    if (gap) this.steps.add({ kind: 'unread', gap }, gap.span);
    const returned: LooseEnd[] = [];
    this.follow(trace, ({ value, span }) => {
      this.eachOption(value, (option) => leave(option, span));
      returned.push(...this.steps.park());
    });
    this.steps.resume(returned);
  }

  /** Follows a helper. Its returns lead to the step after it. */
  inline({ body }: Helper): void {
    if (this.matters(body)) this.skipIfIdle(() => this.follow(body, (event) => this.jump(event)));
  }

  private matters(trace: Trace): boolean {
    return stepsOf(trace).some((step) =>
      step.kind === 'call' || step.kind === 'helper'
        ? (this.reader.matters?.(step) ?? true)
        : step.kind === 'write' || step.kind === 'throw',
    );
  }

  private branch(test: Value, span: Span, then: () => void, otherwise: () => void): void {
    const { steps, reader } = this;
    const condition = this.condition(test);
    if (truthOf(condition) !== undefined || !this.hidesNames(test))
      return steps.when(condition, span, then, otherwise);
    const gap = reader.gap(
      test.span,
      'this test of the pending calls cannot be read, so it may or may not hold one back',
    );
    steps.choose([then, otherwise], span, 'code', gap);
  }

  private follow(trace: Trace, leave: (event: ExitEvent) => void): void {
    for (let index = 0; index <= trace.length; index++) {
      this.steps.resume(this.landings.get(trace)?.get(index)?.splice(0) ?? []);
      const step = trace[index];
      if (step && this.steps.isLive) this.step(step, (inner) => this.follow(inner, leave), leave);
    }
  }

  private step(
    step: Step,
    follow: (trace: Trace) => void,
    leave: (event: ExitEvent) => void,
  ): void {
    switch (step.kind) {
      case 'write':
        return this.reader.write?.(step, this);
      case 'call':
        return this.call(step.call);
      case 'branch':
        return this.branch(
          step.test,
          step.span,
          () => follow(step.then),
          () => follow(step.otherwise),
        );
      case 'loop':
        return this.loop(step, follow);
      case 'attempt':
        return this.attempt(step, follow);
      case 'helper':
        if (this.reader.helper?.(step, this)) return;
        return this.inline(step);
      case 'throw':
        if (this.reader.thrown?.(step, this)) return;
        return this.fail(step.span);
      default:
        return step.kind === 'return' && step.moment.helpers.length === 0
          ? leave(step)
          : this.jump(step);
    }
  }

  private call(call: CallValue): void {
    const count = this.steps.nodes.length;
    this.reader.call(call, this);
    const last = this.steps.nodes.at(-1);
    const isStep = this.steps.nodes.length > count;
    const mayFail = isStep
      ? last?.action.kind !== 'tool' && last?.action.kind !== 'approval'
      : isUnrecognised(call) || classifyCall(call)?.effect !== undefined;
    if (mayFail && this.failures.length > 0)
      this.steps.choose([() => undefined, () => this.fail(call.span)], call.span);
  }

  private failure(): Target | undefined {
    const end = this.failures.length > 0 ? this.steps.looseEnd() : undefined;
    if (end) this.failures.at(-1)?.push(end);
    return end;
  }

  private fail(span: Span): void {
    const handled = this.failures.at(-1);
    if (handled) handled.push(...this.steps.park());
    else this.steps.stop(span);
  }

  private jump({ landing }: ExitEvent): void {
    if (!landing) return;
    const parked = this.landings.get(landing.trace) ?? new Map<number, LooseEnd[]>();
    parked.set(landing.index, [...(parked.get(landing.index) ?? []), ...this.steps.park()]);
    this.landings.set(landing.trace, parked);
  }

  /** Most helpers only shape data, and leave no step. */
  private skipIfIdle(work: () => void): void {
    const waiting = this.failures.at(-1)?.length;
    this.steps.unless(
      (added) =>
        this.steps.isLive &&
        this.failures.at(-1)?.length === waiting &&
        added.every(
          ({ action, exit }) => ['none', 'iterate'].includes(action.kind) && exit.kind !== 'none',
        ),
      work,
    );
  }

  private loop(loop: Loop, follow: (trace: Trace) => void): void {
    const { steps } = this;
    const { over, test, body, span } = loop;
    const filter = this.round ? undefined : filterOfBatch(loop);
    if (filter)
      return addBatchLoop(this, loop, this.reader.offered ?? [], () =>
        this.branch(
          filter,
          span,
          () => follow(body),
          () => undefined,
        ),
      );
    const head = steps.label(span);
    const round = (): void => {
      follow(body);
      steps.goTo(head);
    };
    if (over) {
      const start = steps.looseEnd();
      steps.add({ kind: 'iterate', over: flatDerived(this.expression(over)), body: start }, span);
      const done = steps.park();
      steps.resume([start]);
      round();
      steps.resume(done);
    } else steps.when(test ? flatDerived(this.condition(test)) : literal(true), span, round);
  }

  private attempt({ body, handlers, span }: Attempt, follow: (trace: Trace) => void): void {
    this.failures.push([]);
    follow(body);
    const done = this.steps.park();
    this.steps.resume(this.failures.pop() ?? []);
    this.steps.choose(
      handlers.map((handler) => () => follow(handler.body)),
      span,
    );
    this.steps.resume(done);
  }
}
