import type { CallPath } from '../../src/analysis/analysis.js';
import type { Label } from '../../src/model/effect.js';
import type { Note } from '../../src/model/span.js';
import type { Site } from '../../src/model/obligation.js';

const CONTENTS: ReadonlyMap<Label, string> = new Map([
  ['untrusted', 'third-party content'],
  ['private', 'private data'],
]);

export function contentOf(label: Label): string {
  return CONTENTS.get(label) ?? `${label} data`;
}

/** Where each label enters the run. */
export function sourceNotes(sources: ReadonlyMap<Label, Note>): Note[] {
  return [...sources].map(([label, { span, message }]) => ({
    span,
    message: `${contentOf(label)}: ${message}`,
  }));
}

/** `forbidden-flow` speaks for a tool whose policy says what may reach it. */
export function isUndeclared({ site }: CallPath): boolean {
  return !site.binding.contract.forbids.some(({ value }) => value === 'untrusted');
}

export function holderOf({ agent, node }: Site): object | undefined {
  return agent ?? node;
}
