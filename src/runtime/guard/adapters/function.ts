import { runGuarded } from '../run.js';
import type { Adapter, Method } from './adapter.js';

/** Its first parameter holds the arguments, and its second is the context. */
export const plainFunction: Adapter = (tool, admit) => {
  if (typeof tool !== 'function') return undefined;
  const guarded: Method = function (...given) {
    return runGuarded(admit(given[0], given[1]), () => (tool as Method).apply(this, given));
  };
  return Object.defineProperty(guarded, 'name', { value: tool.name });
};
