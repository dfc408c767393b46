import { runShaped } from '../run.js';
import { copyWith, methodOf, type Adapter } from './adapter.js';

/** `invoke`, `call` and `stream` all parse the arguments and then come to `_call`. */
export const langChain: Adapter = (tool, admit) => {
  const call = methodOf(tool, '_call');
  if (!call) return undefined;
  const hasArtifact = Reflect.get(tool, 'responseFormat') === 'content_and_artifact';
  return copyWith(tool, {
    _call: (input: unknown, manager: unknown, config: unknown) =>
      runShaped(admit(input, config), () => call.call(tool, input, manager, config), {
        refuse: (refusal) => (hasArtifact ? [refusal.message, refusal] : refusal.message),
        resultOf: (result) => contentOf(hasArtifact && Array.isArray(result) ? result[0] : result),
      }),
  });
};

/** A tool may build its own `ToolMessage`, and mark it as an error. */
function contentOf(result: unknown): unknown {
  if (typeof result !== 'object' || result === null || !('tool_call_id' in result)) return result;
  const { content, status } = result as { content?: unknown; status?: unknown };
  return status === 'error' ? { isError: true } : content;
}
