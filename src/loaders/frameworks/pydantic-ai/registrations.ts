import { constructionOf, methodOf, receiverOf } from '../../../code/origin.js';
import type { CallValue, Value } from '../../../code/value.js';

/** The calls of an object's own methods, such as `agent.run(...)`. */
export function methodCalls(owner: Value, matches: (method: string) => boolean): CallValue[] {
  const made = constructionOf(owner);
  return (made?.uses ?? []).filter(
    (use) => constructionOf(receiverOf(use)) === made && matches(methodOf(use) ?? ''),
  );
}

/** The calls that hand a function to one of the methods: `@agent.tool`, `@agent.tool(retries=2)` and `agent.tool(f)`. */
export function registrationsOn(
  owner: Value,
  ...methods: readonly string[]
): { call: CallValue; run: Value }[] {
  return methodCalls(owner, (method) => methods.includes(method))
    .flatMap((call) =>
      call.args.length > 0 ? [call] : call.uses.filter(({ callee }) => callee === call),
    )
    .flatMap((call) => (call.args[0] ? [{ call, run: call.args[0].value }] : []));
}
