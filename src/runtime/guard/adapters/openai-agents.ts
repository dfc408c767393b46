import { isJsonObject } from '../../../model/json.js';
import { parseJsonText } from '../../result.js';
import { runShaped } from '../run.js';
import { copyWith, methodOf, type Adapter } from './adapter.js';

export const openAiAgents: Adapter = (tool, admit) => {
  const invoke = methodOf(tool, 'invoke');
  if (!invoke || Reflect.get(tool, 'type') !== 'function') return undefined;
  const parameters: unknown = Reflect.get(tool, 'parameters');
  // The arguments are parsed inside `invoke`, so the guard sees them unchecked.
  const schema = isJsonObject(parameters) ? parameters : undefined;
  return copyWith(tool, {
    invoke: (runContext: unknown, input: string, details: unknown) =>
      runShaped(
        admit(parseJsonText(input) ?? input, runContext, schema),
        () => invoke.call(tool, runContext, input, details),
        { refuse: ({ message }) => message },
      ),
  });
};
