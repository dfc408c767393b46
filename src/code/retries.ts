import { stepsOf, type Loop, type Step, type Trace } from './trace.js';

function leaves(trace: Trace): boolean {
  return trace.some(
    (step) =>
      step.kind === 'return' ||
      step.kind === 'break' ||
      step.kind === 'throw' ||
      (step.kind === 'branch' && leaves(step.then) && leaves(step.otherwise)),
  );
}

/** A loop that goes round again only after an error, and whose handler can give up. No answer of a model prolongs it. */
export function isGuardedRetry({ body }: Loop): boolean {
  const goesOn = (trace: Trace): boolean => stepsOf(trace).some(({ kind }) => kind === 'continue');
  return body.some((step: Step, index) => {
    if (step.kind !== 'attempt') return false;
    const success = [...step.body, ...body.slice(index + 1)];
    const givesUp = step.handlers.some((handler) =>
      stepsOf(handler.body).some(({ kind }) => kind === 'throw'),
    );
    return givesUp && leaves(success) && !goesOn(success);
  });
}
