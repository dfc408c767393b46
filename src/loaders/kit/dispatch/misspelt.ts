import type { Located } from '../../../model/span.js';
import type { Trap } from '../../../model/trap.js';
import { nearestName } from '../../../source/suggest.js';

/** The trap, if a gate names no tool and was plainly meant for one of those that it leaves open. `what` names the gate. */
export function misspelt(
  what: string,
  { value, span }: Located<string>,
  open: readonly string[],
): Trap[] {
  const meant = open.find((name) => name.endsWith(`__${value}`)) ?? nearestName(value, open);
  if (meant === undefined) return [];
  return [
    {
      kind: 'ineffective',
      span,
      cause: `${what} names ${value}, but the model calls the tool ${meant}, so it never applies`,
      remedy: `Write the name as ${meant}.`,
      subject: { tool: meant },
    },
  ];
}
