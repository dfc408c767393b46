// `@human_feedback` asks a person after its method has run, and a model maps the reply onto one of `emit`.
import { argumentOf, itemsOf, stringOf } from '../../../code/read.js';
import type { CallValue } from '../../../code/value.js';
import { binary, literal } from '../../../model/expression.js';
import type { Binding } from '../../../model/tool.js';
import type { Workflow } from '../../../model/workflow.js';
import type { Kit } from '../../kit/kit.js';
import { option } from '../../kit/options.js';
import type { Pause } from '../../kit/steps/pauses.js';
import type { Walk } from '../../kit/steps/walk.js';
import type { Ways } from '../../shared/python/graph.js';
import { addPause, keepResult } from '../../shared/python/node-bodies.js';

const YES =
  /^(?!(no|not|dont|do_not)[\W_])([a-z]+[\W_])?(yes|ok|approved?|accept(ed)?|confirm(ed)?|proceed|continue|send|publish)([\W_]|$)/i;

function isYes(outcome: string | undefined): outcome is string {
  return YES.test(outcome ?? '');
}

export function outcomesOf(settings: CallValue | undefined): (string | undefined)[] {
  return itemsOf(settings && argumentOf(settings, 1, 'emit')).map(({ value }) => stringOf(value));
}

/** Adds the question and the ways on from it. Gives the pause, if one of the outcomes is a yes. */
export function askForFeedback(
  walk: Walk,
  ways: Ways,
  pauses: Pause[],
  settings: CallValue,
): Pause | undefined {
  const { steps } = walk;
  const { span } = settings;
  const outcomes = outcomesOf(settings);
  if (outcomes.length === 0) {
    addPause(walk, pauses, settings);
    keepResult(walk, settings);
    return undefined;
  }
  const pause = outcomes.some(isYes) ? addPause(walk, pauses, settings) : undefined;
  for (const outcome of outcomes.filter(isYes))
    steps.when(binary(walk.expression(settings), '==', literal(outcome)), span, () =>
      ways.take(outcome),
    );
  const others = outcomes.flatMap((outcome) =>
    outcome === undefined ? ways.labels : isYes(outcome) ? [] : [outcome],
  );
  if (others.length > 0)
    steps.choose(
      others.map((outcome) => () => ways.take(outcome)),
      span,
    );
  return pause;
}

/** An empty reply takes `default_outcome`, and without one the first outcome. */
export function reportEmptyReply(
  kit: Kit,
  workflow: Workflow,
  settings: CallValue,
  [first]: readonly Binding[],
): void {
  const given = option(settings, 'default_outcome');
  const outcome = given ? stringOf(given) : outcomesOf(settings)[0];
  if (!first || !isYes(outcome)) return;
  kit.model.traps.push({
    kind: 'ineffective',
    span: settings.span,
    cause: `an empty reply counts as "${outcome}", so ${first.name} can run without a yes`,
    remedy: 'put the refusing outcome first in `emit`, and make it the `default_outcome`',
    subject: { workflow: workflow.name, tool: first.name },
  });
}
