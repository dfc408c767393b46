// A loop that stops for approval, and runs the call later from other code.
import { memberValue, stringValue } from '../../../code/make.js';
import { booleanOf, optionsOf, stringOf } from '../../../code/read.js';
import { dependsOn, pathOf } from '../../../code/flow.js';
import { stepsOf, type Event, type Helper, type Step } from '../../../code/trace.js';
import type { Value } from '../../../code/value.js';
import type { Span } from '../../../model/span.js';
import type { Dispatcher } from './arms.js';
import { asCondition, rewriter } from './rewrite.js';

const WAITS =
  /^(?:(?:needs?|requires?|await(?:s|ing)?|pending|waiting(?:for)?)(?:user|human|tool)?(?:approvals?|confirm(?:ations?)?|consent)|(?:approval|confirm(?:ation)?)(?:required|needed|pending|request(?:ed)?)|pending(?:tool)?(?:actions?|calls?))$/;

/** Only names count, such as `needs_confirmation`. A sentence may be a tool's way to ask the model for something. */
function saysWaiting(word: string | undefined): boolean {
  return WAITS.test(word?.replace(/[_-]/g, '').toLowerCase() ?? '');
}

function announcesWait(value: Value): boolean {
  return optionsOf(value).some((one) =>
    one.kind === 'record'
      ? [...one.fields].some(
          ([name, { value: held }]) =>
            saysWaiting(stringOf(held)) ||
            (saysWaiting(name) && (held.kind !== 'literal' || held.value === true)),
        )
      : saysWaiting(stringOf(one)),
  );
}

function parks(step: Step): step is Event {
  if (step.kind === 'return' || step.kind === 'throw')
    return step.value.kind !== 'union' && announcesWait(step.value);
  if (step.kind !== 'write' || step.value.kind === 'literal') return false;
  const { root, path } = pathOf(step.target);
  return [root.kind === 'state' ? root.name : undefined, ...path].some(saysWaiting);
}

/** Gives, for a tool's name, the place where the dispatcher may set its call aside. */
export function parkingIn({
  summary,
  selector,
  requests = [],
}: Dispatcher): (name: string) => Span | undefined {
  const around = new Set(requests.flatMap(({ moment }) => moment.helpers));
  const isName = (value: Value): boolean => selector.isName(value);
  const holdsName = (value: Value): boolean =>
    dependsOn(value, isName) ||
    isName(memberValue(value, stringValue('name', value.span), value.span));
  // A tool's own body gets only the arguments, and what it calls pending is its result.
  const isDispatch = (helper: Helper | undefined): boolean =>
    !helper || around.has(helper) || helper.args.some(holdsName);
  const steps = stepsOf(summary.trace);
  const first = steps.findIndex((step) => step.kind === 'call' && requests.includes(step.call));
  const places = steps
    .slice(first + 1)
    .filter(parks)
    .filter(({ moment }) => isDispatch(moment.helpers.at(-1)));
  const isArguments = (value: Value): boolean => selector.isArguments(value);
  const isModelsWord = (value: Value): boolean =>
    value.kind === 'member' && /confirm|approv/i.test(value.name ?? '') && isArguments(value.of);
  return (name) => {
    const rewrite = rewriter(
      (value) => (isName(value) ? stringValue(name, value.span) : undefined),
      new Set(),
    );
    return places.find(({ moment }) =>
      moment.guards
        .map((guard) => asCondition(rewrite(guard)))
        .every((guard) => booleanOf(guard) !== false && !dependsOn(guard, isModelsWord)),
    )?.span;
  };
}
