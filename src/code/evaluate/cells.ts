import type { Slot } from '../value.js';

const clocks = { modules: -(2 ** 50), functions: 0 };
let current: keyof typeof clocks = 'functions';

/** A module is loaded when it is first needed, but what it makes is older than any function's run. */
export function asModule<T>(load: () => T): T {
  const before = current;
  current = 'modules';
  try {
    return load();
  } finally {
    current = before;
  }
}

/** A number that only grows. It tells what was made before a branch or a run from what was made inside it. */
export function tick(): number {
  return ++clocks[current];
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

const kept = new WeakSet<object>();

/** Says that a cache holds on to it, though a function made it. */
export function noteKept(made: object): void {
  kept.add(made);
}

/** Whether it lasts as long as the process, as what a module makes as it loads does. */
export function isModuleLevel(made: object): boolean {
  return birthOf(made) < 0 || kept.has(made);
}

export function birthOf(made: object): number {
  return made instanceof Cells ? made.born : (births.get(made) ?? -Infinity);
}
