import { constructionOf, methodOf, receiverOf } from '../../../code/origin.js';
import type { CallValue, Value } from '../../../code/value.js';

/** What a method is called on. `Hooks` keeps its decorators under `on`. */
function subjectOf(call: CallValue): CallValue | undefined {
  const receiver = receiverOf(call);
  return constructionOf(
    receiver?.kind === 'member' && receiver.name === 'on' ? receiver.of : receiver,
  );
}

/** The calls of an object's own methods, such as `agent.run(...)`. */
export function methodCalls(owner: Value, matches: (method: string) => boolean): CallValue[] {
  const made = constructionOf(owner);
  return (made?.uses ?? []).filter(
    (use) => subjectOf(use) === made && matches(methodOf(use) ?? ''),
  );
}

/** Each function that is handed to one of the methods, as by `@agent.tool(retries=2)`, and the call with its options. */
export function registrationsOn(
  owner: Value,
  ...methods: readonly string[]
): { call: CallValue; run: Value }[] {
  return methodCalls(owner, (method) => methods.includes(method)).flatMap((call) => {
    const takers =
      call.args.length > 0 ? [call] : call.uses.filter(({ callee }) => callee === call);
    return takers.flatMap(({ args: [given] }) => (given ? [{ call, run: given.value }] : []));
  });
}
