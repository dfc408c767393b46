import type { ReportedStep } from './report.js';
import { counted } from './wording.js';

const FIRST_STEPS = 4;
const LAST_STEPS = 6;

/** What happens at each step of a witness. The middle of a long one is left out. */
export function shortRun(witness: readonly ReportedStep[]): string[] {
  const steps = witness.map(({ message }) => message);
  const skipped = steps.length - FIRST_STEPS - LAST_STEPS;
  if (skipped <= 2) return steps;
  return [
    ...steps.slice(0, FIRST_STEPS),
    `(${counted(skipped, 'more step')})`,
    ...steps.slice(-LAST_STEPS),
  ];
}
