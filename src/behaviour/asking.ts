// What the questions and pauses of one call come to, for a reader.
import type { Action, Behaviour } from '../model/behaviour.js';
import type { Gate } from '../model/contract.js';
import { derived } from '../model/expression.js';
import { atomsOf, type Formula } from '../model/formula.js';
import type { Span } from '../model/span.js';
import { isPutToUse } from './answers.js';
import type { Call } from './call.js';
import { approvalOf } from './precondition.js';
import { wayPast, type Question } from './questions.js';

interface Asked {
  readonly question: Question;
  /** The condition that it is put. */
  readonly when: Formula;
  /** The actions that come after it. */
  readonly before: readonly Action[];
  readonly failure?: Formula;
  readonly isInput: boolean;
}

function questionsIn({ reading, steps, actions }: Call): Asked[] {
  const { questions, values } = reading;
  const certain = actions.filter(({ doubt }) => !doubt);
  const own = steps.calls.flatMap(({ call, when }, index): Asked | [] => {
    if (!questions.asks(call)) return [];
    const earlier = steps.calls.slice(0, index).map((step) => step.call.span);
    return {
      question: questions.of(call),
      when,
      before: certain.filter(({ span }) => !earlier.includes(span)),
      failure: call.failure && values.condition(call.failure),
      isInput: isPutToUse(call),
    };
  });
  const earlier = reading.stages.flatMap((stage) => questions.before(stage) ?? []).slice(0, 1);
  return [
    ...earlier.map((question) => ({
      question,
      when: question.isGiven,
      before: certain.filter(
        ({ span }) => span.file !== question.span.file || span.start > question.span.start,
      ),
      isInput: false,
    })),
    ...own,
  ];
}

/** The part of a condition that nothing out of view has a say in. */
function certainOf({ formulas }: Pick<Behaviour, 'formulas'>, condition: Formula): Formula {
  return formulas.without(condition, ({ doubt }) =>
    doubt ? doubt.kind !== 'unseen' && 'every' : undefined,
  );
}

/** A question after which the tool acts without a yes, and how. One whose answer is input was never meant as an approval. */
export function unheededIn(call: Call): { span: Span; how: string } | undefined {
  const { reading } = call;
  const { formulas, given } = call.behaviour();
  for (const { question, when: asked, before, failure = false, isInput } of questionsIn(call)) {
    for (const { when, approved } of isInput ? [] : before) {
      if (formulas.and(when, asked, question.yes) === false) continue;
      const leak = certainOf(reading, formulas.and(given, when, asked, formulas.not(approved)));
      if (leak === false) continue;
      return { span: question.span, how: wayPast(reading, question, leak, failure) };
    }
  }
  return undefined;
}

/** The approval that a call's own code amounts to, or why that cannot be told. */
export function askedIn(call: Call): Gate | undefined {
  const { reading, steps } = call;
  const { formulas, given } = call.behaviour();
  const pause =
    steps.paused === false ? undefined : reading.stages.find(({ hook }) => hook?.protocol.pauses);
  const questions = questionsIn(call);
  const span = questions[0]?.question.span ?? pause?.span;
  if (!span) return undefined;
  const actions = call.actions.filter(({ doubt }) => !doubt);
  const ways = (isApproved: boolean): Formula =>
    formulas.or(
      ...actions.map(({ when, approved }) =>
        formulas.and(when, given, isApproved ? approved : formulas.not(approved)),
      ),
    );
  const gate = approvalOf(call.behaviour(), span);
  if (gate || ways(true) === false) return gate;
  const parts = { span, claimed: false, restated: true };
  const asked = formulas.or(steps.paused, ...questions.map(({ when }) => when));
  const leak = formulas.and(ways(false), asked);
  if (certainOf(reading, leak) !== false) return undefined;
  const doubt = atomsOf(leak).find((atom) => atom.doubt && atom.doubt.kind !== 'setting')?.doubt;
  const isAnswerInDoubt =
    formulas.without(leak, (atom) => (atom.doubt?.kind === 'setting' ? 'every' : undefined)) !==
    false;
  return doubt && isAnswerInDoubt
    ? { ...parts, kind: 'unread', span: doubt.span, reason: doubt.reason }
    : { ...parts, kind: 'approval', when: derived() };
}
