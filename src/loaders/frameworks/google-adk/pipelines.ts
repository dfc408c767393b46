// `SequentialAgent`, `ParallelAgent` and `LoopAgent`. Nested ones are laid out in one workflow, which shares one state.
import { stringOf } from '../../../code/read.js';
import { reference } from '../../../model/expression.js';
import {
  END,
  type Action,
  type Exit,
  type Target,
  type Workflow,
  type WorkflowNode,
} from '../../../model/workflow.js';
import type { Kit } from '../../kit/kit.js';
import { option, optionSlot } from '../../kit/options.js';
import { adkClassOf } from './dialect.js';
import { mayEscalate } from './state.js';
import type { Unit } from './units.js';

/** The step that puts an agent's answer in the state, under its `output_key`. */
export function outputOf({ source }: Unit, node: string): Action | undefined {
  const slot = optionSlot(source, 'output_key');
  const key = stringOf(slot?.value);
  if (!slot || key === undefined) return undefined;
  return { kind: 'set', values: { [key]: { value: reference('node', node), span: slot.span } } };
}

export class Pipeline {
  private readonly ids = new Set<string>();
  private readonly placed = new Set<Unit>();

  /** `ordered` collects the agents whose `output_key` is assigned here. `actionOf` runs any other kind of agent. */
  constructor(
    private readonly kit: Kit,
    private readonly workflow: Workflow,
    private readonly ordered: Set<Unit>,
    private readonly actionOf: (unit: Unit) => Action,
  ) {}

  layOut(root: Unit): void {
    const { starts, nodes, span } = this.workflow;
    starts.push(this.place(root, { to: END, span }));
    nodes.reverse();
  }

  /** Lays out a unit so that it goes on to `next`, and gives the way into it. */
  private place(unit: Unit, next: Target): Target {
    this.workflow.gaps.push(...(unit.kind === 'llm' ? [] : unit.unreadChildren));
    // One that comes up again is called instead, so that the layout cannot double at each level.
    const isRepeat = unit.kind !== 'llm' && this.placed.has(unit);
    this.placed.add(unit);
    switch (isRepeat ? 'repeat' : unit.kind) {
      case 'llm':
        return this.agent(unit, next);
      case 'sequence':
        return unit.children.reduceRight((after, child) => this.place(child.unit, after), next);
      case 'parallel':
        return this.parallel(unit, next);
      case 'loop':
        return this.loop(unit, next);
      default:
        return this.add(unit, this.actionOf(unit), { kind: 'next', target: next });
    }
  }

  private agent(unit: Unit, next: Target): Target {
    const id = this.idFor(unit.agent.name);
    const output = outputOf(unit, id);
    if (output) this.ordered.add(unit);
    const target = output
      ? this.add(
          unit,
          output,
          { kind: 'next', target: next },
          { id: this.idFor(`${id} (output)`), partOf: id },
        )
      : next;
    return this.add(unit, { kind: 'agent', agent: unit.agent }, { kind: 'next', target }, { id });
  }

  private parallel(unit: Unit, next: Target): Target {
    const id = this.idFor(unit.agent.name);
    const target = this.add(
      unit,
      { kind: 'none' },
      { kind: 'next', target: next },
      { id: this.idFor(`${id} (join)`), partOf: id },
    );
    const branches = unit.children
      .toReversed()
      .map((child) => this.place(child.unit, target))
      .reverse();
    return this.add(
      unit,
      { kind: 'none' },
      { kind: 'parallel', branches, join: { target, needs: 'all' } },
      { id },
    );
  }

  private loop(unit: Unit, next: Target): Target {
    const id = this.idFor(unit.agent.name);
    const head: Target = { to: id, span: unit.agent.span };
    const leave = (onward: Target, by: 'code' | 'model', partOf: string): Target =>
      this.add(
        unit,
        { kind: 'none' },
        { kind: 'choose', targets: [onward, next], by },
        { id: this.idFor(`${id} (exit)`), partOf },
      );
    const again = option(unit.source, 'max_iterations') ? leave(head, 'code', id) : head;
    const target = unit.children.reduceRight((after, { unit: child }) => {
      const by = child.kind === 'llm' ? 'model' : 'code';
      return this.place(child, mayEscalate(this.kit, child) ? leave(after, by, id) : after);
    }, again);
    return this.add(unit, { kind: 'none' }, { kind: 'next', target }, { id });
  }

  private idFor(name: string): string {
    let id = name;
    for (let count = 2; this.ids.has(id); count++) id = `${name} ${String(count)}`;
    this.ids.add(id);
    return id;
  }

  private add(
    { agent, source }: Unit,
    action: Action,
    exit: Exit,
    parts: Partial<WorkflowNode> = {},
  ): Target {
    const { span } = agent;
    const id = parts.id ?? this.idFor(agent.name);
    this.workflow.nodes.push({
      kind: adkClassOf(source) ?? 'agent',
      span,
      action,
      exit,
      ...parts,
      id,
    });
    return { to: id, span };
  }
}
