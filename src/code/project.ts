import { startOfFile, type Gap, type Span } from '../model/span.js';
import type { Files } from '../source/files.js';
import { memoize } from '../util/memoize.js';
import { DeclaredCalls } from './declared-calls.js';
import { Budget } from './evaluate/budget.js';
import { dataOfFile } from './evaluate/builtins/data.js';
import { invoke } from './evaluate/calls.js';
import type { Engine } from './evaluate/engine.js';
import { Explorer } from './evaluate/explorer.js';
import { evaluate } from './evaluate/expressions.js';
import { enter, undecorated, unseenArguments } from './evaluate/functions.js';
import { readMember } from './evaluate/members.js';
import { Modules } from './evaluate/modules.js';
import { Recall } from './evaluate/recall.js';
import { Run } from './evaluate/run.js';
import { execute } from './evaluate/statements.js';
import { surveyOf } from './evaluate/survey.js';
import type { Resolver } from './frontend.js';
import { isCallOf } from './origin.js';
import { presentOptionsOf, slotOf } from './read.js';
import { isTrigger, type Triggers } from './relevance.js';
import type { Summary } from './trace.js';
import { unfinishedRuns } from './unfinished.js';
import type { CallValue, ClassValue, FunctionValue, RecordValue, Value } from './value.js';

/** A project's code, evaluated once for all the framework loaders. */
export class Code {
  /** Every call that was not followed, in modules and in functions, whether or not anything is seen to call them. */
  readonly calls: readonly CallValue[];
  /** The classes of the relevant files, and the instances of the project's classes. */
  readonly classes: readonly ClassValue[];
  readonly instances: readonly RecordValue[];
  /** What each module, and each function that nobody is seen to call, does. */
  readonly runs: readonly Summary[];
  private readonly engine: Engine;
  private readonly cutShort: () => Gap[];
  /** The functions that a loader has asked about. It reports what it misses in them. */
  private readonly asked = new Set<object>();
  private readonly summaries = new WeakMap<FunctionValue, Summary>();

  constructor(
    readonly files: Files,
    resolver: Resolver,
    relevant: ReadonlySet<string>,
    triggers: Triggers,
    declared = new DeclaredCalls(),
  ) {
    const observer = new Explorer(relevant);
    const modules = new Modules(() => this.engine, resolver, relevant);
    const isFramework = (value: Value): boolean =>
      value.kind === 'external' &&
      isTrigger(
        value.language === 'python' ? [value.module, ...value.path].join('.') : value.module,
        value.language,
        triggers,
      );
    const importsFramework = memoize((file: string): boolean => {
      const tree = modules.load(file)?.tree;
      return (
        tree !== undefined &&
        surveyOf(tree).imports.some(({ specifier }) =>
          isTrigger(specifier, tree.language, triggers),
        )
      );
    });
    this.engine = {
      files,
      modules,
      declared,
      observer,
      importsFramework,
      budget: new Budget(),
      recall: new Recall(relevant),
      isFramework,
      evaluate,
      execute,
      invoke,
    };
    for (const file of relevant) modules.load(file);
    const { calls, instances, runs } = observer.explore(this.engine);
    this.calls = calls;
    this.instances = instances;
    this.runs = [...modules.runs, ...runs];
    this.classes = observer.classes;
    this.cutShort = () => [...observer.gaps, ...unfinishedRuns(runs, relevant, this.asked)];
  }

  /** Syntax errors, and code that could not be evaluated. */
  get gaps(): Gap[] {
    return [...this.engine.modules.gaps, ...this.cutShort()];
  }

  /** The calls of the named symbols, if they are imported from one of the packages. */
  callsOf(packages: readonly string[], ...names: readonly string[]): CallValue[] {
    return this.calls.filter((call) => isCallOf(call, packages, ...names));
  }

  /** What a module exports, also where nothing links it to a framework. */
  exportsOf(file: string): Value[] {
    const slots = this.engine.modules.exportsOf(file, startOfFile(file));
    return [...slots.values()].map(({ value }) => value);
  }

  /** Runs a function on unknown arguments, or on those given, and leaves everything as it was. */
  summarise(fn: FunctionValue, given: readonly (Value | undefined)[] = []): Summary {
    this.asked.add(fn.node);
    const known = given.length === 0 ? this.summaries.get(fn) : undefined;
    if (known) return known;
    const run = new Run(this.engine, 'summary', fn.span, fn);
    run.perform(() => enter(run, fn, unseenArguments(fn, given)));
    if (given.length === 0) this.summaries.set(fn, run);
    return run;
  }

  /** Reads a member as the code would, so that a method comes bound to its object. */
  member(object: Value, name: string): Value {
    const run = new Run(this.engine, 'summary', object.span);
    const value = run.perform(() => readMember(run, object, { name, span: object.span })).result;
    const inner = undecorated(value);
    return inner !== value && inner.kind === 'function' && inner.owner
      ? { ...inner, self: object }
      : value;
  }

  /** The function that calling a value runs: through decorators, wrappers such as `traceable(fn)`, and `__call__`. */
  functionOf(value: Value | undefined): FunctionValue | undefined {
    const [only, ...others] = presentOptionsOf(value);
    if (!only || others.length > 0) return undefined;
    if (only.kind === 'function') return only;
    if (only.kind === 'call') return this.functionOf(only.args[0]?.value);
    return slotOf(only, '__call__') && this.functionOf(this.member(only, '__call__'));
  }

  /** The value itself or, if it is a function, what that returns. For options that may be given either way. */
  resultOf(value: Value): Value {
    return value.kind === 'function' ? this.summarise(value).result : value;
  }

  /** A JSON or YAML file as a value. */
  data(file: string, at: Span): Value {
    return dataOfFile(this.files, file, at);
  }
}
