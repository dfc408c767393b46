import type { JsonObject } from '../../../model/json.js';
import type { Admission } from '../run.js';

/** Asks the guard about one call of the tool. `schema` is the tool's own, if its framework has not applied it. */
export type Admit = (args: unknown, context: unknown, schema?: JsonObject) => Admission;

/** Gives a guarded copy of a tool that has its framework's shape, and nothing for any other. */
export type Adapter = (tool: object, admit: Admit) => object | undefined;

export type Method = (this: unknown, ...args: unknown[]) => unknown;

export function methodOf(tool: object, name: string): Method | undefined {
  const method: unknown = Reflect.get(tool, name);
  return typeof method === 'function' ? (method as Method) : undefined;
}

/** A copy that keeps the tool's class, its symbols and its hidden fields. */
export function copyWith(tool: object, replaced: Record<string, unknown>): object {
  return Object.create(Reflect.getPrototypeOf(tool), {
    ...Object.getOwnPropertyDescriptors(tool),
    ...Object.getOwnPropertyDescriptors(replaced),
  }) as object;
}
