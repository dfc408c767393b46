import type { KnownCall } from './known-call.js';
import type { CallValue } from '../code/value.js';

export type Meaning = Partial<KnownCall> & {
  /** The position of the argument that names the recipient, where no field or keyword does. */
  readonly recipientAt?: number;
};

/** Finds a call's meaning in its arguments. Gives nothing when they do not show it. */
export type Reader = (call: CallValue) => Meaning | undefined;

/**
 * The patterns are separated by spaces. Each matches the last names on the way to the function, and `*` is
 * any part of one name. Letter case, underscores and a final `Sync` or `Async` are ignored, so
 * `chat.postMessage` is one pattern for `new WebClient().chat.postMessage` and `client.chat.post_message`.
 * Calling what a call returned is the name `()`.
 */
export type Calls = readonly [patterns: string, meaning: Meaning | Reader];

export interface Library {
  /** Of either language, separated by spaces. `global` stands for built-ins. */
  readonly packages: string;
  /** The first that matches decides. */
  readonly calls?: readonly Calls[];
  /** What its other calls do: nothing, or what the verb in their name says. By default they are not known. */
  readonly rest?: 'harmless' | 'by-verb';
  /** Added to each of its calls that reads. */
  readonly reads?: Meaning | Reader;
  /** Added to each of its calls that has an effect. */
  readonly always?: Meaning;
}

export const HARMLESS: Meaning = {};
export const ASKS: Meaning = { asksPerson: true };
export const READ: Meaning = { effect: 'read' };
export const WRITE: Meaning = { effect: 'write' };
export const SEND: Meaning = { effect: 'send' };
export const MONEY: Meaning = { effect: 'money' };
export const DESTROY: Meaning = { effect: 'destructive' };
export const EXEC: Meaning = { effect: 'exec' };
export const READ_PRIVATE: Meaning = { effect: 'read', returns: ['private'] };
export const READ_UNTRUSTED: Meaning = { effect: 'read', returns: ['untrusted'] };
/** Written by others, and meant for one reader. */
export const READ_MAIL: Meaning = { effect: 'read', returns: ['untrusted', 'private'] };

/** A webhook posts to the one channel that it was made for. */
export const SEND_TO_FIXED: Meaning = { effect: 'send', destination: 'fixed' };

export function sendTo(recipientAt: number): Meaning {
  return { effect: 'send', recipientAt };
}
