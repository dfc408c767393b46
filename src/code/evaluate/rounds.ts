// Code that serves one call after another, as a loop around a model does, is evaluated once for each kind of call.
import { spanKey } from '../../model/span.js';
import { nothing } from '../make.js';
import { optionsOf } from '../read.js';
import type { Event, Summary } from '../trace.js';
import type { Statement } from '../tree.js';
import type { Value } from '../value.js';
import { tick } from './cells.js';
import type { Run } from './run.js';
import type { Scope } from './scope.js';
import { isWord } from './state.js';
import { surveyOf } from './survey.js';

/** Gives what stands in for the value of an expression, if anything does. */
export type Replacer = (value: Value) => Value | undefined;

export class Rounds {
  /** For each replacer, what a round does with it. */
  readonly passes: Summary[] = [];
  /** How many of the run's events came before the first of them. */
  before = 0;
  private isAside = false;

  /** `loops` are the keys of their spans, outermost first. Whatever is older than one of them outlives its rounds. */
  constructor(
    private readonly loops: readonly string[],
    private readonly replacers: readonly Replacer[],
  ) {}

  covers({ span }: Statement): boolean {
    return !this.isAside && this.passes.length === 0 && this.loops.includes(spanKey(span));
  }

  execute(run: Run, loop: Statement, outer: Scope, work: (scope: Scope) => void): void {
    const { sharedBefore } = run;
    run.sharedBefore = tick();
    const round = (): void => work(scopeOfRound(loop, outer));
    this.rehearse(run, round);
    if (spanKey(loop.span) === this.loops.at(-1)) this.eachPass(run, round);
    else round();
    run.sharedBefore = sharedBefore;
  }

  /** Takes all of the work for one round. */
  whole(run: Run, round: () => void): void {
    this.rehearse(run, round);
    this.eachPass(run, round);
  }

  /** Only a round shows what the rounds change, which a later one must not take for constant. */
  private rehearse(run: Run, round: () => void): void {
    this.isAside = true;
    aside(run, round);
    this.isAside = false;
  }

  private eachPass(run: Run, round: () => void): void {
    const { replace } = run;
    this.before = run.events.length;
    this.isAside = true;
    const passes = this.replacers.map((own) => {
      run.replace = (value) => own(value) ?? replace?.(value);
      return aside(run, round);
    });
    this.isAside = false;
    run.replace = replace;
    this.passes.push(...passes);
  }
}

/** Does the work, gives what it did, and leaves the run as it was. */
function aside(run: Run, work: () => void): Summary {
  const { steps, events, tests, wrappers, gaps } = run;
  const [start, tested, wrapped, cut] = [events.length, tests.length, wrappers.length, gaps.length];
  const mark = run.mark();
  const { trace } = run.arm([], work);
  run.take(mark, () => true);
  run.steps = steps;
  const own: Event[] = events.splice(start);
  return {
    of: run.of,
    trace,
    events: own,
    result: nothing(run.span),
    gaps: gaps.splice(cut),
    tests: tests.splice(tested),
    wrappers: wrappers.splice(wrapped).map((one) => ({ ...one, index: one.index - start })),
  };
}

/** A flag, a counter or a collection that the loop assigns is carried from round to round. Any other variable is the round's own. */
function scopeOfRound(loop: Statement, outer: Scope): Scope {
  const scope = outer.child();
  scope.outerNames = new Set(outer.outerNames);
  const isPlain = (value: Value): boolean =>
    ['literal', 'list', 'record', 'parameter'].includes(value.kind) || isWord(value);
  for (const name of surveyOf(loop).assigned) {
    const slot = outer.holderOf(name)?.variables.get(name);
    if (!slot || scope.outerNames.has(name)) continue;
    // Python's assignment to a name from further out makes a new variable.
    const isFurtherOut = outer.holderOf(name)?.frame !== outer.frame;
    const isCarried = isFurtherOut
      ? outer.language !== 'python'
      : optionsOf(slot.value).some(isPlain);
    if (isCarried) scope.outerNames.add(name);
    else scope.variables.set(name, slot);
  }
  return scope;
}
