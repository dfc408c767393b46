import { InputError } from '../model/input-error.js';
import { LocatedError } from '../pipeline/located-error.js';
import { SourceLines } from '../report/excerpt.js';
import { printable } from '../report/printable.js';
import { renderFrame } from '../report/text/frame.js';
import type { Paint } from '../report/text/paint.js';
import { counted } from '../report/wording.js';
import { messageOf } from '../util/errors.js';

const PROBLEMS_SHOWN = 20;

/** Why the job could not be done, as the user sees it. */
export function describeFailure(error: unknown, paint: Paint): string {
  const plain = (message: string): string => `${paint('error', 'error')}: ${printable(message)}\n`;
  if (!(error instanceof InputError)) {
    if (process.env.ANTECEDE_DEBUG && error instanceof Error) return `${error.stack ?? ''}\n`;
    const cause = messageOf(error);
    return plain(`Antecede failed: ${cause}. This is a bug; set ANTECEDE_DEBUG=1 to see where.`);
  }
  const files = error instanceof LocatedError ? error.files : undefined;
  const canvas = files && {
    sources: new SourceLines(files),
    paint,
    pathOf: (file: string) => file,
  };
  const shown = error.problems.slice(0, PROBLEMS_SHOWN).map(({ message, span }) => {
    if (!files || !canvas || !span) return plain(message);
    const marks = [{ region: files.locate(span), label: '' }];
    return renderFrame({ severity: 'error', message, marks, footnotes: [] }, canvas);
  });
  const unshown = error.problems.length - shown.length;
  return shown.join('') + (unshown > 0 ? `${counted(unshown, 'more problem')} not shown.\n` : '');
}
