import type { Slot } from '../value.js';

let clock = 0;

/** A number that only grows. It tells what was made before a branch or a run from what was made inside it. */
export function tick(): number {
  return ++clock;
}

/** The variables of a scope, or the fields of a record. */
export class Cells extends Map<string, Slot> {
  readonly born = tick();
}

const births = new WeakMap<object, number>();

export function noteBirth<T extends object>(made: T): T {
  births.set(made, tick());
  return made;
}

export function birthOf(made: object): number {
  return made instanceof Cells ? made.born : (births.get(made) ?? 0);
}
