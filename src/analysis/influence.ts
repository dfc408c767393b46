// Which workflow steps a model has a say in: through their arguments, or through whether they run.
import { partsOf, type Expression } from '../model/expression.js';
import type { Model } from '../model/model.js';
import {
  END,
  mayStop,
  targetsOf,
  type Action,
  type Workflow,
  type WorkflowNode,
} from '../model/workflow.js';
import { MultiMap } from '../util/multi-map.js';
import { dominatorsOf } from './dominators.js';

/** What a value is made from, or a step depends on: a node's result or its being run, a field of the state, an input. */
type Source = string;

const MODEL: Source = 'model';

export class Influence {
  private readonly dependents = new MultiMap<Source, Source>();
  private readonly influenced = new Set([MODEL]);
  private readonly numbers: Map<Workflow, number>;

  constructor(model: Model) {
    this.numbers = new Map(model.workflows.map((workflow, index) => [workflow, index]));
    for (const workflow of model.workflows) {
      for (const node of workflow.nodes) this.addData(workflow, node);
      this.addControl(workflow);
    }
    for (const source of this.influenced)
      for (const next of this.dependents.of(source)) this.influenced.add(next);
  }

  /** Whether a model's output reaches the step's arguments. */
  picksArguments(workflow: Workflow, node: WorkflowNode): boolean {
    return this.influenced.has(this.named(workflow, 'result', node.id));
  }

  /** Whether the step sends only to those whom the run was given, with no model having a say in who they are. */
  hasGivenRecipients(workflow: Workflow, { action }: WorkflowNode): boolean {
    if (action.kind !== 'tool' || action.recipients === undefined) return false;
    const { effect, source } = action.binding.impact;
    if (effect !== 'send' || source === 'policy') return false;
    const open = action.recipients.filter(({ kind }) => kind !== 'literal');
    const isGiven = (recipient: Expression): boolean => {
      const sources = this.sourcesOf(workflow, recipient);
      return sources.length > 0 && !sources.some((one) => this.influenced.has(one));
    };
    return open.length > 0 && open.every(isGiven);
  }

  reaches(workflow: Workflow, node: WorkflowNode): boolean {
    return (
      this.picksArguments(workflow, node) ||
      [this.named(workflow, 'runs', node.id), this.named(workflow, 'runs')].some((source) =>
        this.influenced.has(source),
      )
    );
  }

  private named(workflow: Workflow, what: string, id = ''): Source {
    return `${String(this.numbers.get(workflow))} ${what} ${id}`;
  }

  private sourcesOf(workflow: Workflow, expression: Expression): Source[] {
    return partsOf(expression).flatMap((part) => {
      if (part.kind === 'chosen' || part.kind === 'pending') return [MODEL];
      if (part.kind !== 'reference') return [];
      if (part.root === 'node') return [this.named(workflow, 'result', part.path[0])];
      return part.root === 'input' || part.root === 'state'
        ? [this.named(workflow, part.root, part.root === 'state' ? part.path[0] : '')]
        : [];
    });
  }

  private link(sources: readonly Source[], dependent: Source): void {
    for (const source of sources) this.dependents.add(source, dependent);
  }

  private addData(workflow: Workflow, { id, action }: WorkflowNode): void {
    const result = this.named(workflow, 'result', id);
    const runs = this.named(workflow, 'runs', id);
    const inputs = inputsOf(action).flatMap((input) => this.sourcesOf(workflow, input));
    this.link(['agent', 'propose', 'dispatch'].includes(action.kind) ? [MODEL] : inputs, result);
    this.link([result], this.named(workflow, 'answer'));
    if (action.kind === 'set') {
      for (const [name, { value }] of Object.entries(action.values)) {
        this.link([runs, ...this.sourcesOf(workflow, value)], this.named(workflow, 'state', name));
        this.link([this.named(workflow, 'state', name)], this.named(workflow, 'state'));
      }
    } else if (action.kind === 'workflow') {
      this.link(
        action.args ? inputs : [this.named(workflow, 'input')],
        this.named(action.workflow, 'input'),
      );
      this.link([runs, this.named(workflow, 'runs')], this.named(action.workflow, 'runs'));
      this.link([this.named(action.workflow, 'answer')], result);
    }
  }

  /** A step depends on a decision if one way leads to it for sure and another can avoid it. */
  private addControl(workflow: Workflow): void {
    const { nodes } = workflow;
    // Vertex 0 is the end, and the edges are reversed, so a node's dominator is where it surely goes.
    const vertices = new Map(nodes.map(({ id }, index) => [id, index + 1]));
    const successors = nodes.map((node) => successorsOf(node, vertices));
    const reversed = [0, ...nodes].map((): number[] => []);
    for (const [index, targets] of successors.entries())
      for (const target of targets) reversed[target]?.push(index + 1);
    const surely = dominatorsOf(reversed);
    for (const [index, node] of nodes.entries()) {
      const targets = successors[index] ?? [];
      if (targets.length < 2) continue;
      const decision = this.named(workflow, 'decision', node.id);
      this.link(
        [this.named(workflow, 'runs', node.id), ...this.decidersOf(workflow, node)],
        decision,
      );
      const reunion = surely.parentOf(index + 1);
      for (let target of targets) {
        for (; target !== 0 && target !== reunion; target = surely.parentOf(target) ?? 0) {
          this.link([decision], this.named(workflow, 'runs', nodes[target - 1]?.id));
        }
      }
    }
  }

  private decidersOf(workflow: Workflow, { action, exit }: WorkflowNode): Source[] {
    const conditions = exit.kind === 'route' ? exit.routes.flatMap(({ when }) => when ?? []) : [];
    if (action.kind === 'iterate') conditions.push(action.over);
    const sources = conditions.flatMap((condition) => this.sourcesOf(workflow, condition));
    return exit.kind === 'choose' && exit.by === 'model' ? [MODEL, ...sources] : sources;
  }
}

function inputsOf(action: Action): Expression[] {
  if (action.kind === 'iterate') return [action.over];
  const given =
    'args' in action ? action.args : action.kind === 'compute' ? action.fields : undefined;
  return [
    ...Object.values(given ?? {}).map(({ value }) => value),
    ...(action.kind === 'compute' ? action.from : []),
  ];
}

function successorsOf(node: WorkflowNode, vertices: ReadonlyMap<string, number>): number[] {
  const targets = targetsOf(node).map(({ to }) => (to === END ? 0 : (vertices.get(to) ?? 0)));
  return [...new Set(mayStop(node) ? [...targets, 0] : targets)];
}
