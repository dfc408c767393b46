import { isJsonObject } from '../../model/json.js';
import type { Reason } from '../explain.js';
import { refusalOpening } from '../result.js';
import type { Refusal } from './types.js';

export function refusalFor(tool: string, reasons: readonly Reason[]): Refusal {
  const sentences = reasons.flatMap(({ message, recovery }) =>
    recovery ? [message, recovery] : [message],
  );
  return { refused: true, tool, message: [refusalOpening(tool), ...sentences].join(' '), reasons };
}

/** Whether a wrapped tool gave a refusal, and not its own result. */
export function isRefusal(result: unknown): result is Refusal {
  if (!isJsonObject(result)) return false;
  const { refused, tool, message } = result;
  if (refused !== true || typeof tool !== 'string' || typeof message !== 'string') return false;
  return message.startsWith(refusalOpening(tool));
}
