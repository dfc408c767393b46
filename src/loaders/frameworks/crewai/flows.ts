import { undecorated } from '../../../code/evaluate/functions.js';
import { argumentOf, optionsOf, slotOf, stringOf } from '../../../code/read.js';
import { pathOf } from '../../../code/flow.js';
import type { CallValue, FunctionValue, RecordValue, Value } from '../../../code/value.js';
import type { Span } from '../../../model/span.js';
import { createWorkflow, type Action, type Workflow } from '../../../model/workflow.js';
import type { Kit } from '../../kit/kit.js';
import type { StepBuilder } from '../../kit/steps/builder.js';
import { settlePause, type Pause } from '../../kit/steps/pauses.js';
import { untidied } from '../../kit/steps/results.js';
import { Walk } from '../../kit/steps/walk.js';
import { identityOf } from '../../shared/python/functions.js';
import {
  layOut,
  START,
  type GraphEdge,
  type GraphNode,
  type Ways,
} from '../../shared/python/graph.js';
import { bodyReader, inputFrom, keepResult } from '../../shared/python/node-bodies.js';
import { dialectAt, kindOf, remediesFor } from './dialect.js';
import { askForFeedback, outcomesOf, reportEmptyReply } from './feedback.js';
import { decoratorsOf, methodsMarked } from './project.js';

const DEFAULT_CALLS_PER_METHOD = 100;
const TRIGGERS = ['start', 'listen', 'router'];

interface Method {
  readonly name: string;
  readonly fn: FunctionValue;
  /** Each decorator's own call, such as `listen(x)`, by its name. */
  readonly marks: ReadonlyMap<string | undefined, CallValue>;
  readonly condition?: Value;
}

/** The methods and labels in a condition, through `and_` and `or_`. */
function triggersIn(condition: Value | undefined): Value[] {
  const isCompound = condition?.kind === 'call' && /^(and|or)_$/.test(kindOf(condition) ?? '');
  return isCompound
    ? condition.args.flatMap(({ value }) => triggersIn(value))
    : optionsOf(condition);
}

/** With an `or_` inside an `and_`, not every branch has to arrive. */
function waitsFor(condition: Value | undefined): GraphNode['waits'] {
  if (condition?.kind !== 'call' || kindOf(condition) !== 'and_') return undefined;
  return triggersIn(condition).length === condition.args.length ? 'all' : 'one';
}

export class Flow {
  private readonly workflow: Workflow;
  private readonly methods: Method[];
  private readonly edges: GraphEdge[];
  private readonly pauses: Pause[] = [];
  private readonly feedback = new Map<Pause, CallValue>();

  /** `actionOf` gives the step for a call that runs a crew or an agent. */
  constructor(
    private readonly kit: Kit,
    private readonly instance: RecordValue,
    private readonly actionOf: (call: CallValue, walk: Walk) => Action | undefined,
  ) {
    const span = instance.instanceOf?.node.nameSpan ?? instance.span;
    const limit = { kind: 'default', steps: DEFAULT_CALLS_PER_METHOD } as const;
    this.workflow = createWorkflow({
      name: instance.instanceOf?.name ?? 'Flow',
      span,
      limit,
      remedies: remediesFor(dialectAt(kit, span)),
    });
    this.methods = methodsMarked(instance, ...TRIGGERS).flatMap((name) => this.methodNamed(name));
    this.edges = [...this.starts(), ...this.methods.flatMap((method) => this.edgesInto(method))];
  }

  read(): void {
    const { kit, workflow } = this;
    if (this.methods.length === 0) return;
    const nodes = this.methods.map((method): GraphNode => ({
      id: method.name,
      kind: TRIGGERS.findLast((mark) => method.marks.has(mark)) ?? 'listen',
      span: identityOf(method.fn).span,
      waits: waitsFor(method.condition),
      write: (steps, ways) => this.write(method, steps, ways),
    }));
    layOut(workflow, nodes, this.edges);
    for (const pause of this.pauses) {
      const covered = settlePause(kit, workflow, pause);
      const settings = this.feedback.get(pause);
      if (settings && covered.length > 0) reportEmptyReply(kit, workflow, settings, covered);
    }
    kit.model.workflows.push(workflow);
  }

  private methodNamed(name: string): Method[] {
    const fn = this.kit.code.functionOf(this.kit.code.member(this.instance, name));
    const calls = decoratorsOf(slotOf(this.instance, name)?.value).flatMap(({ callee }) =>
      callee.kind === 'call' ? [callee] : [],
    );
    const marks = new Map(calls.map((call) => [kindOf(call), call]));
    const [condition] = TRIGGERS.flatMap((mark) => marks.get(mark) ?? []).flatMap(
      (call) => argumentOf(call, 0, 'condition') ?? [],
    );
    return fn ? [{ name, fn, marks, condition }] : [];
  }

  /** A `@start` with a condition begins the flow only if there is none without. */
  private starts(): GraphEdge[] {
    const all = this.methods.filter(({ marks }) => marks.has('start'));
    const plain = all.filter(({ condition }) => !condition);
    return (plain.length > 0 ? plain : all).map(({ name, fn }) => ({
      from: START,
      to: name,
      span: identityOf(fn).span,
    }));
  }

  /** The labels that a method can give. One that is not known is `undefined`. */
  private labelsOf({ fn, marks }: Method): (string | undefined)[] {
    const outcomes = outcomesOf(marks.get('human_feedback'));
    if (outcomes.length > 0 || !marks.has('router')) return outcomes;
    return optionsOf(this.kit.code.summarise(fn).result)
      .filter(({ kind }) => kind !== 'literal')
      .map(stringOf);
  }

  private edgesInto({ name: to, condition }: Method): GraphEdge[] {
    return triggersIn(condition).flatMap((trigger): GraphEdge[] => {
      const inner = undecorated(trigger);
      const label = inner.kind === 'function' ? identityOf(inner).name : stringOf(trigger);
      const span: Span = condition?.span ?? trigger.span;
      if (label === undefined) {
        this.workflow.gaps.push(this.kit.unread('what a method listens for', trigger));
        return [];
      }
      return this.methods.flatMap((from) => {
        const labels = this.labelsOf(from);
        // A method that listens for its own name waits for a label of that spelling.
        if (from.name === label && from.name !== to) return [{ from: from.name, to, span }];
        const mayGive =
          labels.includes(label) || (labels.includes(undefined) && inner.kind !== 'function');
        return mayGive ? [{ from: from.name, to, label, span }] : [];
      });
    });
  }

  private statePathOf(value: Value): string[] | undefined {
    const { root, path } = pathOf(untidied(value));
    return root === this.instance && path[0] === 'state' ? path.slice(1) : undefined;
  }

  private write(method: Method, steps: StepBuilder, ways: Ways): void {
    const { kit, pauses } = this;
    const sources = this.edges.flatMap(({ from, to }) =>
      to === method.name && from !== START ? [from] : [],
    );
    const reader = bodyReader(kit, {
      statePathOf: (value) => this.statePathOf(value),
      meanings: (value) => {
        const { root, path } = pathOf(untidied(value));
        return root.kind === 'parameter' && root.of.node === method.fn.node
          ? inputFrom(sources, path, value)
          : undefined;
      },
      actionOf: this.actionOf,
      pauses,
    });
    const walk = new Walk(steps, reader);
    const feedback = method.marks.get('human_feedback');
    const routes = method.marks.has('router') && outcomesOf(feedback).length === 0;
    walk.run(kit.code.summarise(method.fn), (result, span) => {
      if (!routes) return keepResult(walk, result);
      ways.reportSlip(result, this.unheardLabels());
      ways.takeBy(walk.expression(result), span);
    });
    if (!feedback || !steps.isLive) return;
    const pause = askForFeedback(walk, ways, pauses, feedback);
    if (pause) this.feedback.set(pause, feedback);
  }

  /** The labels that a method listens for and that nothing gives. */
  private unheardLabels(): string[] {
    const heard = new Set(this.edges.flatMap(({ from, label }) => [from, label]));
    return this.methods
      .flatMap(({ condition }) =>
        triggersIn(condition).flatMap((trigger) => stringOf(trigger) ?? []),
      )
      .filter((label) => !heard.has(label));
  }
}
