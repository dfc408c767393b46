import type { ContextWrite } from '../../behaviour/stages.js';
import { presentOptionsOf } from '../../code/read.js';
import type { Value } from '../../code/value.js';

/** The field of a tool's context that holds the framework's own state. */
export const STATE = 'state';

/** The writes of a mapping that is merged into that state. A part that cannot be read may write any key. */
export function writesOfUpdate(update: Value | undefined, by: string): ContextWrite[] {
  const unread = (value: Value): ContextWrite => {
    const { span } = value;
    const doubt = { span, reason: `what ${by} writes to the state cannot be read` };
    return { path: [STATE], value, span, by, doubt };
  };
  return presentOptionsOf(update).flatMap((one) =>
    one.kind === 'record'
      ? [
          ...[...one.fields].map(([key, { value, span }]) => ({
            path: [STATE, key],
            value,
            span,
            by,
          })),
          ...one.rest.map(({ value }) => unread(value)),
        ]
      : [unread(one)],
  );
}
