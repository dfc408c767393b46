import { isJsonObject, type JsonObject } from '../../../model/json.js';
import { isRefusal } from '../refusal.js';
import { isAsyncIterable, runGuarded } from '../run.js';
import { copyWith, methodOf, type Adapter, type Method } from './adapter.js';

/** The SDK applies a Zod schema itself, and a `jsonSchema()` only if it comes with a validator. */
function unappliedSchemaOf(tool: object): JsonObject | undefined {
  const schema: unknown = Reflect.get(tool, 'inputSchema') ?? Reflect.get(tool, 'parameters');
  if (!isJsonObject(schema) || schema.validate !== undefined) return undefined;
  return isJsonObject(schema.jsonSchema) ? schema.jsonSchema : undefined;
}

function isGenerator(method: Method): boolean {
  return Reflect.get(method, Symbol.toStringTag) === 'AsyncGeneratorFunction';
}

async function lastOf(result: unknown): Promise<unknown> {
  if (!isAsyncIterable(result)) return result;
  let last: unknown;
  for await (const part of result) last = part;
  return last;
}

export const aiSdk: Adapter = (tool, admit) => {
  const execute = methodOf(tool, 'execute');
  if (!execute) return undefined;
  const schema = unappliedSchemaOf(tool);
  const run = (input: unknown, options: unknown): Promise<unknown> =>
    runGuarded(admit(input, options, schema), () => execute.call(tool, input, options));
  // The SDK streams only from a stream that it is given at once, before the guard has decided.
  async function* stream(input: unknown, options: unknown): AsyncGenerator {
    const result = await run(input, options);
    yield* isAsyncIterable(result) ? result : [result];
  }
  const toModelOutput = methodOf(tool, 'toModelOutput');
  return copyWith(tool, {
    execute: isGenerator(execute)
      ? stream
      : async (input: unknown, options: unknown) => lastOf(await run(input, options)),
    ...(toModelOutput && {
      // From version 6 on, the output comes inside an object.
      toModelOutput: (given: unknown) => {
        const refusal = [given, isJsonObject(given) ? given.output : undefined].find(isRefusal);
        return refusal ? { type: 'text', value: refusal.message } : toModelOutput.call(tool, given);
      },
    }),
  });
};
