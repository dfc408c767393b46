import type { Gap } from '../../model/span.js';
import { MultiMap } from '../../util/multi-map.js';
import { positional } from '../make.js';
import type { ClassExpr, FunctionExpr } from '../tree.js';
import type { CallValue, ClassValue, FunctionValue, RecordValue } from '../value.js';
import { constructorOf, instantiate } from './classes.js';
import { lineageOf } from './lineage.js';
import type { Engine, Observer } from './engine.js';
import { enter, undecorated, unseenArguments } from './functions.js';
import { Run } from './run.js';
import { surveyOf } from './survey.js';

/** A function that is made again and again is visited this many times. */
const MAX_VISITS = 16;

type Target = FunctionValue | ClassValue;

interface Visit {
  readonly target: Target;
  /** The run that made the target. */
  readonly maker: Run;
  run?: Run;
  /** A caller turned up, so its calls stand in place of this visit's. */
  superseded?: boolean;
}

/** Tells one closure or bound method from another of the same text. */
function identityOf(target: Target): object {
  return (target.kind === 'function' && target.owner && target.self) || target.scope;
}

/** What sets up shared state goes before what may read it, and functions before the methods of their objects. */
function rankOf({ target }: Visit): number {
  const { variables, fields, containers } = surveyOf(target.node).changed;
  const isMethod = target.kind === 'function' && target.owner !== undefined;
  return (isMethod ? 2 : 0) + (variables.size + fields.size + containers.size > 0 ? 0 : 1);
}

/** Visits the functions, classes and methods that nobody is seen to call, callers before callees. */
export class Explorer implements Observer {
  readonly instances: RecordValue[] = [];
  readonly classes: ClassValue[] = [];
  readonly gaps: Gap[] = [];
  private readonly calls: CallValue[] = [];
  private pending: Visit[] = [];
  private readonly known = new Map<FunctionExpr | ClassExpr, Map<object, Visit>>();
  private readonly visits = new Map<object, Visit>();
  private readonly counts = new Map<FunctionExpr | ClassExpr, number>();
  /** The functions whose visits have called a framework. */
  private readonly builders = new Set<FunctionExpr | ClassExpr>();
  private readonly suppliers = new WeakMap<FunctionValue, CallValue>();
  private readonly makers = new WeakMap<object, Run>();

  /** What the other modules define, in case they come to matter. */
  private readonly passedOver = new MultiMap<string, Visit>();
  private readonly relevant: Set<string>;

  constructor(relevant: ReadonlySet<string>) {
    this.relevant = new Set(relevant);
  }

  /** Has the next exploration visit a further file. Says whether that is new. */
  include(file: string): boolean {
    if (this.relevant.has(file)) return false;
    this.relevant.add(file);
    for (const { maker, target } of this.passedOver.of(file)) this.defined(maker, target);
    return true;
  }

  defined(run: Run, target: Target): void {
    const { file } = target.span;
    const visit = { target, maker: run };
    if (run.mode === 'module' && !this.relevant.has(file)) this.passedOver.add(file, visit);
    if (run.mode === 'summary' || !this.relevant.has(file)) return;
    const visits = this.known.get(target.node) ?? new Map<object, Visit>();
    if (visits.has(identityOf(target))) return;
    this.known.set(target.node, visits.set(identityOf(target), visit));
    this.pending.push(visit);
    if (target.kind === 'class') this.classes.push(target);
  }

  instantiated(run: Run, instance: RecordValue): void {
    if (run.mode === 'summary' || !instance.instanceOf) return;
    this.instances.push(instance);
    this.makers.set(instance, run);
    const seen = new Set(['constructor', '__init__', '__post_init__']);
    for (const { fields } of lineageOf(instance.instanceOf)) {
      for (const [name, slot] of fields) {
        const method = undecorated(slot.value);
        if (method.kind === 'function' && !seen.has(name)) {
          this.defined(run, method.role === 'static' ? method : { ...method, self: instance });
        }
        seen.add(name);
      }
    }
  }

  entered(run: Run, target: Target): void {
    if (run.mode === 'summary') return;
    for (const one of target.kind === 'class' ? lineageOf(target) : [target]) {
      const visits = this.known.get(one.node) ?? new Map<object, Visit>();
      const visit = visits.get(identityOf(one));
      if (!visit)
        this.known.set(
          one.node,
          visits.set(identityOf(one), { target: one, maker: run, superseded: true }),
        );
      else if (!visit.run || !this.descendsFrom(run, visit.run)) visit.superseded = true;
    }
  }

  called(run: Run, call: CallValue): void {
    if (run.mode === 'summary') return;
    this.calls.push(call);
    if (run.of && run.engine.isFramework(call.callee)) this.builders.add(run.of.node);
    for (const { value } of call.args)
      if (value.kind === 'function') this.suppliers.set(value, call);
  }

  /** The function of this text that a run made, if it made just one. */
  closureIn(run: object, { node }: FunctionValue): FunctionValue | undefined {
    const made = [...(this.known.get(node)?.values() ?? [])].filter(({ maker }) => maker === run);
    const target = made.length === 1 ? made[0]?.target : undefined;
    return target?.kind === 'function' ? target : undefined;
  }

  private descendsFrom(run: Run, ancestor: Run): boolean {
    const maker = this.visits.get(run)?.maker;
    return run === ancestor || (maker !== undefined && this.descendsFrom(maker, ancestor));
  }

  private stands(run: object | undefined): boolean {
    const visit = run && this.visits.get(run);
    return !visit || (!visit.superseded && this.stands(visit.maker));
  }

  /** Gives every call that was made, less those of visits that a real caller replaced. */
  explore(engine: Engine): { calls: CallValue[]; instances: RecordValue[]; runs: Run[] } {
    while (this.pending.length > 0) for (const visit of this.nextRound()) this.visit(engine, visit);
    const calls = this.calls.filter((call) => this.stands(call.within));
    for (const { uses } of calls) {
      const kept = uses.filter((use) => this.stands(use.within));
      if (kept.length < uses.length) uses.splice(0, uses.length, ...kept);
    }
    const runs = [...this.visits.values()].flatMap(({ run }) =>
      run && this.stands(run) ? [run] : [],
    );
    return {
      calls,
      runs,
      instances: this.instances.filter((made) => this.stands(this.makers.get(made))),
    };
  }

  /** Those that no other waiting code mentions. In a cycle, the least mentioned. */
  private nextRound(): Visit[] {
    const waiting = this.pending.filter((visit) => !visit.superseded && this.stands(visit.maker));
    const mentions = new Map<string, number>();
    for (const node of new Set(waiting.map(({ target }) => target.node))) {
      for (const name of surveyOf(node).mentioned)
        mentions.set(name, (mentions.get(name) ?? 0) + 1);
    }
    const countOf = ({ target: { name = '', node } }: Visit): number =>
      (mentions.get(name) ?? 0) - (surveyOf(node).mentioned.has(name) ? 1 : 0);
    const least = waiting.reduce((fewest, visit) => Math.min(fewest, countOf(visit)), Infinity);
    this.pending = waiting.filter((visit) => countOf(visit) > least);
    return waiting
      .filter((visit) => countOf(visit) === least)
      .sort((a, b) => rankOf(a) - rankOf(b));
  }

  private visit(engine: Engine, visit: Visit): void {
    const { target } = visit;
    const count = (this.counts.get(target.node) ?? 0) + 1;
    if (visit.superseded) return;
    this.counts.set(target.node, count);
    const { span, language } = target;
    if (count === MAX_VISITS + 1 && this.builders.has(target.node)) {
      const reason = `this function is made many times, and only the first ${String(MAX_VISITS)} were read`;
      this.gaps.push({ span, reason });
    }
    if (count > MAX_VISITS) return;
    const run = new Run(engine, 'visit', span, target.kind === 'function' ? target : undefined);
    visit.run = run;
    this.visits.set(run, visit);
    run.perform(() => {
      if (target.kind === 'function')
        return enter(run, target, unseenArguments(target, [], this.suppliers.get(target)));
      const init = constructorOf(target);
      const args = init ? unseenArguments({ ...init, self: target }) : positional(span);
      return instantiate(run, target, args, { span: target.node.nameSpan ?? span, language });
    });
  }
}
