import type { Destination, KnownEffect, Label } from '../model/effect.js';
import type { Value } from '../code/value.js';

/** What a well-known call does. With no field set, it is known to be harmless, as logging is. */
export interface KnownCall {
  /** As a reader would name it, such as `fs.rm` or `SQL DELETE`. */
  readonly name: string;
  readonly effect?: KnownEffect;
  /** Labels of its result. */
  readonly returns?: readonly Label[];
  /** The arguments that say where it sends: a URL, a recipient, a channel. */
  readonly recipients?: readonly Value[];
  /** Its recipient could not be told from its content, so `recipients` are all of its arguments. */
  readonly unaddressed?: boolean;
  /** Where it sends, when that does not depend on its arguments. */
  readonly destination?: Destination;
  readonly sandboxed?: boolean;
  /** The memory or retrieval store that it reads or writes. */
  readonly store?: string;
  /** Its result is a person's answer, as with `input()` or `readline.question()`. */
  readonly asksPerson?: boolean;
  /** What that answer is: whatever they typed, true or false, or an object or choice of the library's. */
  readonly answer?: 'text' | 'boolean' | 'structured';
  /** In JavaScript it gives a promise, which is a true value until it is awaited. */
  readonly promises?: boolean;
  /** The key of the entry under the policy's `calls` that this rests on. */
  readonly declaredBy?: string;
}
