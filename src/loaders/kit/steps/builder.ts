import type { Expression } from '../../../model/expression.js';
import type { Gap, Span } from '../../../model/span.js';
import {
  END,
  type Action,
  type Exit,
  type Target,
  type WorkflowNode,
} from '../../../model/workflow.js';
import { truthOf } from './simplify.js';

/** An edge whose target is filled in when the next step is known. */
export interface LooseEnd {
  to: Target['to'];
  span: Span;
}

type Arm = () => void;

/** Writes the steps of one node of the user's graph, in the order that they run. The first bears the node's id. */
export class StepBuilder {
  readonly nodes: WorkflowNode[] = [];
  private ends: LooseEnd[];

  constructor(readonly owner: Pick<WorkflowNode, 'id' | 'kind' | 'span'>) {
    this.ends = [this.looseEnd()];
  }

  /** Whether a run can get to where the next step goes. */
  get isLive(): boolean {
    return this.ends.length > 0;
  }

  /** The edges that will lead to the next step. */
  get looseEnds(): readonly Target[] {
    return this.ends;
  }

  /** The id that the next step will have. */
  get nextId(): string {
    const { length } = this.nodes;
    return length === 0 ? this.owner.id : `${this.owner.id} (step ${String(length + 1)})`;
  }

  add(action: Action, span: Span, parts: Partial<WorkflowNode> = {}): WorkflowNode {
    const target = this.looseEnd();
    const node = this.close({ kind: 'next', target }, span, { action, ...parts });
    this.ends = [target];
    return node;
  }

  /** Adds a step with an exit of its own, so that nothing follows it here. */
  close(exit: Exit, span: Span, parts: Partial<WorkflowNode> = {}): WorkflowNode {
    const { id, kind } = this.owner;
    const place = this.nodes.length === 0 ? { span: this.owner.span } : { span, partOf: id };
    const node: WorkflowNode = {
      id: this.nextId,
      kind,
      action: { kind: 'none' },
      exit,
      ...place,
      ...parts,
    };
    for (const end of this.park()) end.to = node.id;
    this.nodes.push(node);
    return node;
  }

  /** A place to come back to, which is never the node itself. */
  label(span: Span): Target {
    if (this.nodes.length === 0) this.add({ kind: 'none' }, span);
    return { to: this.add({ kind: 'none' }, span).id, span };
  }

  goTo(target: Target): void {
    if (this.nodes.length === 0) this.add({ kind: 'none' }, target.span);
    for (const end of this.park()) Object.assign(end, target);
  }

  /** The run stops here without finishing. */
  stop(span: Span): void {
    if (this.isLive) this.close({ kind: 'none' }, span);
  }

  /** Takes the loose ends away, until `resume` brings them back. */
  park(): LooseEnd[] {
    return this.ends.splice(0);
  }

  resume(ends: readonly LooseEnd[]): void {
    this.ends.push(...ends);
  }

  looseEnd(): LooseEnd {
    return { to: END, span: this.owner.span };
  }

  when(condition: Expression, span: Span, then: Arm, otherwise: Arm = () => undefined): void {
    if (!this.isLive) return;
    const decided = truthOf(condition);
    if (decided !== undefined) {
      (decided ? then : otherwise)();
      return;
    }
    const [yes, no] = [this.looseEnd(), this.looseEnd()];
    this.unless(
      (added) => added.length === 1 && this.ends.includes(yes) && this.ends.includes(no),
      () => {
        this.close(
          { kind: 'route', routes: [{ when: condition, target: yes }, { target: no }], span },
          span,
        );
        this.follow([yes, no], [then, otherwise]);
      },
    );
  }

  choose(arms: readonly Arm[], span: Span, by: 'model' | 'code' = 'code', unread?: Gap): void {
    this.spread(arms, span, (targets) => ({ kind: 'choose', targets, by, unread }));
  }

  /** Each arm must lead somewhere by itself. */
  fork(arms: readonly Arm[], span: Span): void {
    this.spread(arms, span, (branches) => ({ kind: 'parallel', branches }));
  }

  /** Adds steps, and takes them back if they turn out to say nothing. */
  unless(isIdle: (added: readonly WorkflowNode[]) => boolean, work: Arm): void {
    const [count, ends] = [this.nodes.length, [...this.ends]];
    work();
    if (!isIdle(this.nodes.slice(count))) return;
    this.nodes.length = count;
    this.ends = ends;
  }

  private spread(arms: readonly Arm[], span: Span, exitTo: (targets: Target[]) => Exit): void {
    if (!this.isLive) return;
    if (arms.length === 1) {
      arms[0]?.();
      return;
    }
    const targets = arms.map(() => this.looseEnd());
    this.close(exitTo(targets), span);
    this.follow(targets, arms);
  }

  private follow(starts: readonly LooseEnd[], arms: readonly Arm[]): void {
    this.ends = starts.flatMap((start, index) => {
      this.ends = [start];
      arms[index]?.();
      return this.park();
    });
  }
}
