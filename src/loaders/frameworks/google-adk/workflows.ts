import { argumentOf, stringOf } from '../../../code/read.js';
import type { Value } from '../../../code/value.js';
import { reference } from '../../../model/expression.js';
import { createWorkflow, type Action, type Workflow } from '../../../model/workflow.js';
import { MultiMap } from '../../../util/multi-map.js';
import { entriesOf } from '../../kit/entries.js';
import type { Kit } from '../../kit/kit.js';
import { weakenPause } from '../../kit/steps/lax-pauses.js';
import { option, optionSlot } from '../../kit/options.js';
import type { StepBuilder } from '../../kit/steps/builder.js';
import { settlePause, type Pause } from '../../kit/steps/pauses.js';
import { identityOf } from '../../shared/python/functions.js';
import { layOut, START, type GraphNode } from '../../shared/python/graph.js';
import { resultField } from '../../shared/python/node-bodies.js';
import { answersTo } from './answers.js';
import { adkClassOf } from './dialect.js';
import { edgesIn, isStart, type WrittenEdge } from './graph-edges.js';
import { FunctionNode, type Surroundings } from './graph-nodes.js';
import { outputOf, Pipeline } from './pipelines.js';
import type { Unit, Units } from './units.js';

/** `node(x)`, `@node(...)` and `FunctionNode(func=x)` only add settings. */
function unwrapped(value: Value): Value {
  if (value.kind !== 'call') return value;
  const kind = adkClassOf(value.callee.kind === 'call' ? value.callee : value) ?? '';
  return (
    (['node', 'FunctionNode', 'FunctionTool'].includes(kind)
      ? argumentOf(value, 0, 'func', 'node_like')
      : undefined) ?? value
  );
}

/** Reads every agent that has no model of its own as a workflow. */
export class Workflows {
  /** The agents whose `output_key` a workflow assigns. */
  readonly ordered = new Set<Unit>();
  private readonly made = new Map<Unit, Workflow>();
  private readonly open = new Set<Unit>();

  constructor(
    private readonly kit: Kit,
    private readonly units: Units,
  ) {}

  /** The step that runs a unit. */
  actionOf(unit: Unit): Action {
    const { agent, kind } = unit;
    if (kind === 'llm') return { kind: 'agent', agent };
    if (kind !== 'remote' && !this.open.has(unit))
      return { kind: 'workflow', workflow: this.of(unit) };
    const reason = kind === 'remote' ? 'runs on another server' : 'runs itself';
    return { kind: 'unread', gap: this.kit.gap(agent.span, `${agent.name} ${reason}`) };
  }

  of(unit: Unit): Workflow {
    const known = this.made.get(unit);
    if (known) return known;
    const { name, span, limit, remedies } = unit.agent;
    const conversation = !unit.parent && unit.kind !== 'graph';
    const workflow = createWorkflow({ name, span, limit, remedies, conversation });
    this.made.set(unit, workflow);
    this.kit.model.workflows.push(workflow);
    this.open.add(unit);
    const pauses: Pause[] = [];
    if (unit.kind === 'graph') this.readGraph(unit, workflow, pauses);
    else if (unit.kind === 'custom') this.readCustom(unit, workflow, pauses);
    else
      new Pipeline(this.kit, workflow, this.ordered, (inner) => this.actionOf(inner)).layOut(unit);
    for (const pause of pauses) {
      const exposes = settlePause(this.kit, workflow, pause);
      weakenPause(this.kit, workflow, pause, exposes, answersTo(this.kit, pause));
    }
    this.open.delete(unit);
    return workflow;
  }

  private runnerFor(owner: Unit): Surroundings['run'] {
    return (value) => {
      const unit = this.units.of(value && unwrapped(value));
      if (unit && unit !== owner) owner.used.push(unit);
      return unit && this.actionOf(unit);
    };
  }

  private readCustom(unit: Unit, workflow: Workflow, pauses: Pause[]): void {
    const { kit } = this;
    const { name: id, span } = workflow;
    const fn = kit.code.functionOf(kit.code.member(unit.source, '_run_async_impl'));
    const write = (steps: StepBuilder): void => {
      if (fn)
        new FunctionNode(kit, steps, { pauses, sources: [], run: this.runnerFor(unit) }).write(fn);
    };
    layOut(workflow, [{ id, kind: 'BaseAgent', span, write }], [{ from: START, to: id, span }]);
    // A sub-agent that its code is not seen to run may be run in a way that is not followed.
    const unseen = unit.children.filter((child) => !unit.used.includes(child.unit));
    workflow.gaps.push(
      ...unit.unreadChildren,
      ...unseen.map((child) =>
        kit.gap(child.span, `how ${id} runs ${child.unit.agent.name} cannot be read`),
      ),
    );
  }

  private readGraph(unit: Unit, workflow: Workflow, pauses: Pause[]): void {
    const { entries, unread } = entriesOf(this.kit, optionSlot(unit.source, 'edges'));
    const written: WrittenEdge[] = [];
    for (const { value, span } of [...entries, ...unread]) {
      const edges = edgesIn(value);
      if (edges) written.push(...edges);
      else workflow.gaps.push(this.kit.unread('an edge', value, span));
    }
    if (entries.length + unread.length === 0)
      workflow.gaps.push(
        this.kit.gap(workflow.span, `the edges of ${workflow.name} cannot be read`),
      );
    const edges = written.map((edge) => ({
      ...edge,
      from: this.idOf(edge.from),
      to: this.idOf(edge.to),
    }));
    const incoming = MultiMap.groupBy(edges, ({ to }) => to);
    const values = new Map(
      written.flatMap(({ from, to }) => [from, to]).map((value) => [this.idOf(value), value]),
    );
    values.delete(START);
    const nodes = [...values].map(([id, value]) => {
      const sources = incoming.of(id).flatMap(({ from }) => (from === START ? [] : [from]));
      return this.nodeOf(id, value, { pauses, sources, run: this.runnerFor(unit) });
    });
    layOut(workflow, nodes, edges);
  }

  private idOf(value: Value): string {
    if (isStart(value)) return START;
    const inner = unwrapped(value);
    const fn = this.kit.code.functionOf(inner);
    return (
      stringOf(option(value, 'name')) ??
      this.units.of(inner)?.agent.name ??
      (fn ? identityOf(fn).name : this.kit.quote(value.span))
    );
  }

  private nodeOf(id: string, value: Value, around: Surroundings): GraphNode {
    const { kit } = this;
    const inner = unwrapped(value);
    const unit = this.units.of(inner);
    const fn = unit ? undefined : kit.code.functionOf(inner);
    if (fn) {
      const write: GraphNode['write'] = (steps, ways) =>
        new FunctionNode(kit, steps, around, value).write(fn, ways);
      return { id, kind: 'function', span: identityOf(fn).span, write };
    }
    const kind = adkClassOf(inner) ?? 'node';
    const { span } = inner;
    const write: GraphNode['write'] = (steps, ways) => {
      const from = around.sources.map((source) => ({
        ...reference('state', resultField(source)),
        optional: true,
      }));
      const action = kind === 'JoinNode' ? ({ kind: 'compute', from } as const) : around.run(inner);
      steps.add(action ?? { kind: 'unread', gap: kit.unread('a node', inner) }, span);
      steps.add(
        { kind: 'set', values: { [resultField(id)]: { value: reference('node', id), span } } },
        span,
      );
      const output = unit?.kind === 'llm' ? outputOf(unit, id) : undefined;
      if (unit && output) this.ordered.add(unit);
      if (output) steps.add(output, span);
      steps.choose(
        [undefined, ...ways.labels].map((label) => () => ways.take(label)),
        span,
      );
    };
    return { id, kind, span, waits: kind === 'JoinNode' ? 'all' : undefined, write };
  }
}
