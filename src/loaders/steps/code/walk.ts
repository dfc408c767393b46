import { conditionOf, conjunction } from '../../../code/logic.js';
import { classifyCall } from '../../../code/known-calls/index.js';
import { isUnrecognised } from '../../../code/summary/body.js';
import { toExpression, type Meanings } from '../../../code/summary/expression.js';
import { fieldOf } from '../../../code/read.js';
import { pathOf } from '../../../code/summary/flow.js';
import { isToolCalls } from '../../../code/summary/pending.js';
import type {
  Attempt,
  ExitEvent,
  Helper,
  Loop,
  Step,
  Summary,
  Trace,
  WriteEvent,
} from '../../../code/trace.js';
import type { CallValue, Value } from '../../../code/value.js';
import { literal, type Expression } from '../../../model/expression.js';
import type { Span } from '../../../model/span.js';
import type { Action, Target, WorkflowNode } from '../../../model/workflow.js';
import { isNameInHand, roundsOf, type Round } from './batch.js';
import type { LooseEnd, StepBuilder } from './builder.js';
import { resultMeanings } from './results.js';
import { derived, simplify } from './simplify.js';

/** What a framework makes of the parts of a function. Each method adds its steps through the walk. */
export interface Reader {
  /** The framework's values, such as its state. */
  readonly meanings: Meanings;
  /** The names of the tools that a model may leave pending. */
  readonly offered?: readonly string[];
  call(call: CallValue, walk: Walk): void;
  write?(event: WriteEvent, walk: Walk): void;
  /** Says whether it has added steps that stand for the whole helper. */
  helper?(helper: Helper, walk: Walk): boolean;
  /** Says whether what is thrown is the framework's signal, and has been dealt with. */
  thrown?(event: ExitEvent, walk: Walk): boolean;
}

const OTHER_NAME = literal('(another tool)');

/** Turns what a function does into steps: its branches become routes, and its calls whatever the reader says. */
export class Walk {
  /** The step that each value is the result of. */
  readonly results = new Map<Value, WorkflowNode>();
  /** From the last step of a round of a loop over pending calls, back to the loop's start. */
  readonly repeats = new Map<string, string>();
  /** Calls that the reader followed itself, with what they gave. */
  readonly aliases = new Map<Value, Value>();
  /** Set inside a loop over pending calls. */
  round?: Round;
  private readonly ofResults = resultMeanings(this.results);
  private readonly landings = new Map<Trace, Map<number, LooseEnd[]>>();
  /** For each `try` around the present step, the edges that lead to its handlers. */
  private readonly failures: LooseEnd[][] = [];

  constructor(
    readonly steps: StepBuilder,
    private readonly reader: Reader,
  ) {}

  readonly meanings: Meanings = (value) => {
    if (this.round && isNameInHand(value))
      return this.round.name === undefined ? OTHER_NAME : literal(this.round.name);
    return this.reader.meanings(value) ?? this.ofResults(value) ?? this.ofAliases(value);
  };

  private ofAliases(value: Value): Expression | undefined {
    const { root, path } = pathOf(value);
    const given = this.aliases.get(root);
    if (!given) return undefined;
    const { span } = value;
    return this.expression(
      path.reduce<Value>(
        (of, name) => fieldOf(of, name) ?? { kind: 'member', of, name, span },
        given,
      ),
    );
  }

  expression(value: Value): Expression {
    return simplify(toExpression(value, this.meanings));
  }

  condition(test: Value): Expression {
    return this.expression(conditionOf(test, 'typescript'));
  }

  /** Adds the step that gives a value. */
  produce(value: Value, action: Action, parts: Partial<WorkflowNode> = {}): WorkflowNode {
    const node = this.steps.add(action, value.span, parts);
    this.results.set(value, node);
    if (action.kind === 'tool') node.onError = this.failure();
    return node;
  }

  /** Does something for each value that a union may be, under the conditions that pick it. */
  eachOption(value: Value, work: (option: Value) => void, from = 0): void {
    const option = value.kind === 'union' ? value.options[from] : undefined;
    if (!this.steps.isLive) return;
    if (value.kind !== 'union' || !option) work(value);
    else if (from === value.options.length - 1) work(option.value);
    else {
      this.steps.when(
        this.condition(conjunction(option.when, value.span)),
        value.span,
        () => work(option.value),
        () => this.eachOption(value, work, from + 1),
      );
    }
  }

  /** Follows a function. `leave` adds what follows each of its returns, given the value and where it is returned. */
  run({ trace }: Summary, leave: (result: Value, span: Span) => void = () => undefined): void {
    const returned: LooseEnd[] = [];
    this.follow(trace, ({ value, span }) => {
      this.eachOption(value, (option) => leave(option, span));
      returned.push(...this.steps.park());
    });
    this.steps.resume(returned);
  }

  /** Follows a helper. Its returns lead to the step after it. */
  inline({ body }: Helper): void {
    this.skipIfIdle(() => this.follow(body, (event) => this.jump(event)));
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
        return this.steps.when(
          this.condition(step.test),
          step.span,
          () => follow(step.then),
          () => follow(step.otherwise),
        );
      case 'loop':
        return step.over && isToolCalls(step.over) && !this.round
          ? this.batch(step, follow)
          : this.loop(step, follow);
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

  private loop({ over, test, body, span }: Loop, follow: (trace: Trace) => void): void {
    const { steps } = this;
    const head = steps.label(span);
    const round = (): void => {
      follow(body);
      steps.goTo(head);
    };
    if (over) {
      const start = steps.looseEnd();
      steps.add({ kind: 'iterate', over: derived(this.expression(over)), body: start }, span);
      const done = steps.park();
      steps.resume([start]);
      round();
      steps.resume(done);
    } else steps.when(test ? derived(this.condition(test)) : literal(true), span, round);
  }

  /** Every name that is pending gets its round. One that never completes is taken at once if its call is the first. */
  private batch(loop: Loop, follow: (trace: Trace) => void): void {
    const { steps } = this;
    const { span } = loop;
    const start = steps.label(span);
    const entry = steps.park();
    const finals: { round: Round; target: Target }[] = [];
    const first = steps.looseEnd();
    steps.resume([first]);
    for (const round of roundsOf(loop, this.reader.offered ?? [])) {
      steps.when(round.isPending, span, () => {
        const target = { to: steps.nextId, span };
        steps.add({ kind: 'none' }, span);
        this.round = round;
        follow(loop.body);
        this.round = undefined;
        if (steps.isLive) this.repeats.set(steps.add({ kind: 'none' }, span).id, String(start.to));
        else finals.push({ round, target });
      });
    }
    const done = steps.park();
    steps.resume(entry);
    for (const { round, target } of finals)
      steps.when(round.isFirst, span, () => steps.goTo(target));
    steps.goTo(first);
    steps.resume(done);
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
