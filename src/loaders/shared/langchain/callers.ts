// The code that runs a graph or an agent decides its limit, and whether its pauses are approvals.
import { callsOn, methodOf } from '../../../code/origin.js';
import { argumentOf, booleanOf, isNothing, numberOf, optionsOf } from '../../../code/read.js';
import { asksPerson, despiteRefusal } from '../../../behaviour/answers.js';
import { dependsOn } from '../../../code/flow.js';
import { callsIn } from '../../../code/trace.js';
import type { CallValue, Value } from '../../../code/value.js';
import type { Subject } from '../../../model/finding.js';
import type { Limit } from '../../../model/remedies.js';
import type { Span } from '../../../model/span.js';
import type { Trap } from '../../../model/trap.js';
import { resumesBlindly, resumesUnasked } from '../../kit/blind-resume.js';
import type { Kit } from '../../kit/kit.js';
import { doubtFrom } from '../../kit/lax-answers.js';
import { laxGrantOf } from '../../kit/lax-approvals.js';
import { option } from '../../kit/options.js';
import type { Given } from '../../kit/replies.js';
import { defaultLimit } from './dialect.js';
import { runnableOf, unconfigured } from './models.js';
import { makerOf, spelling } from './packages.js';

/** The calls that start or resume it. */
export function runsOf(runnable: CallValue): CallValue[] {
  return callsOn(runnable).filter((call) => {
    const receiver = runnableOf(call);
    return receiver !== undefined && unconfigured(receiver) === runnable;
  });
}

export function inputOf(run: CallValue): Value | undefined {
  return argumentOf(run, 0, 'input');
}

/** The configurations that it is run with. */
export function configsOf(runnable: CallValue): (Value | undefined)[] {
  return callsOn(runnable).map((call) =>
    spelling(methodOf(call)) === 'with_config'
      ? (argumentOf(call, 0, 'config') ?? call)
      : argumentOf(call, 1, 'config'),
  );
}

export function limitOf(kit: Kit, runnable: CallValue): Limit {
  const given = configsOf(runnable).flatMap((config) => option(config, 'recursionLimit') ?? []);
  return given.length > 0
    ? { kind: 'set', steps: numberOf(given[0]) }
    : defaultLimit(kit, runnable);
}

/** `heeds`: it goes on only after a person's yes. `ignores`: a person is asked in vain. `automatic`: nobody is asked. */
export type Resumption =
  | { readonly kind: 'heeds' }
  | { readonly kind: 'unseen'; readonly reason?: string }
  | { readonly kind: 'ignores' | 'automatic'; readonly span: Span };

function judge(resume: CallValue, runs: readonly CallValue[]): Resumption {
  const { moment, within, span } = resume;
  const start = runs.find((run) => run !== resume && run.within === within);
  if (booleanOf(despiteRefusal(moment.guards, asksPerson, span)) === false) {
    const reply = laxGrantOf(resume, start);
    return reply ? { kind: 'unseen', reason: doubtFrom(reply) } : { kind: 'heeds' };
  }
  if (!start) return { kind: 'unseen' };
  const calls = callsIn(within);
  const between = calls.slice(calls.indexOf(start) + 1, calls.indexOf(resume));
  const own = moment.guards.filter((guard) => !start.moment.guards.includes(guard));
  // A test of the graph's own state only finds out whether it has paused.
  const isDecided = own.some(
    (guard) =>
      !dependsOn(guard, asksPerson) &&
      !dependsOn(
        guard,
        (source) =>
          source.kind === 'call' && /^a?get_state$|invoke$/.test(spelling(methodOf(source))),
      ),
  );
  const isEdited = between.some((call) => /^a?update_state$/.test(spelling(methodOf(call))));
  if (isDecided || isEdited) return { kind: 'unseen' };
  return { kind: between.some(asksPerson) ? 'ignores' : 'automatic', span };
}

/** What becomes of a pause that takes no answer, such as `interruptBefore`. The weakest way to resume it counts. */
export function resumptionOf(runnable: CallValue): Resumption {
  const runs = runsOf(runnable);
  const resumes = runs.filter((run) =>
    optionsOf(inputOf(run)).some((input) => isNothing(input) || makerOf(input) === 'Command'),
  );
  const ways = resumes.map((resume) => judge(resume, runs));
  const weakest = ['automatic', 'ignores', 'unseen'].flatMap((kind) =>
    ways.filter((way) => way.kind === kind),
  );
  return weakest[0] ?? ways[0] ?? { kind: 'unseen' };
}

/** Code that answers every `interrupt()` with a written yes, and asks nobody. */
export function rubberStampOf(runnable: CallValue): Span | undefined {
  const runs = runsOf(runnable);
  const commandsOf = (run: CallValue): Value[] =>
    optionsOf(inputOf(run)).filter((input) => makerOf(input) === 'Command');
  const resumes = runs.filter((run) => commandsOf(run).length > 0);
  const isStamp = (run: CallValue): boolean =>
    commandsOf(run).every((command) => resumesBlindly(run, option(command, 'resume'), runs));
  return resumes.every(isStamp) ? resumes[0]?.span : undefined;
}

/** The answers that it is resumed with. */
export function answersTo(runnable: CallValue): (Given & { run: CallValue })[] {
  return runsOf(runnable).flatMap((run) =>
    optionsOf(inputOf(run)).flatMap((input) => {
      const answer = makerOf(input) === 'Command' ? option(input, 'resume') : undefined;
      return answer ? { run, answer, moment: run.moment } : [];
    }),
  );
}

/** A script that says yes itself may be a demonstration, or the only way that it is ever run. */
export function isResumedUnasked(runnable: CallValue): boolean {
  const answers = answersTo(runnable);
  return answers.length > 0 && answers.every(({ run, answer }) => resumesUnasked(run, answer));
}

/** The tables of tools to ask about that runs give in their context. Each overrides the middleware's own entries. */
export function interruptOverridesOf(runnable: CallValue): Value[] {
  return runsOf(runnable).flatMap(
    (run) => option(option(argumentOf(run, 1), 'context'), 'interruptOn') ?? [],
  );
}

export function unaskedTrap(span: Span, subject: Subject): Trap {
  return {
    kind: 'self-approved',
    span,
    cause: 'the run pauses for approval, and this resumes it without asking anyone',
    remedy: 'ask a person, and resume only on their yes',
    subject,
  };
}

export const UNSEEN_RESUME =
  'the code that resumes this pause is out of view, so it may or may not be an approval';
