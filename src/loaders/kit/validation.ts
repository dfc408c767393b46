// A schema that is only sent to the model is a hint. This finds out whether anything holds the arguments to it.
import { effectsOf, isUnrecognised } from '../../behaviour/effects.js';
import { sourcesOf, usesArguments, type Roles } from '../../code/flow.js';
import { conjunctsOf } from '../../code/logic.js';
import { valuesIn } from '../../code/make.js';
import { methodOf, originOf, receiverOf } from '../../code/origin.js';
import { argumentOf, booleanOf, fieldOf, optionsOf, presentOptionsOf } from '../../code/read.js';
import { isSchemaData, unwrapSchema } from '../../code/schema/index.js';
import { callsIn, type Step, type Summary } from '../../code/trace.js';
import type { CallValue, Value } from '../../code/value.js';
import { holdingsOf, type Model } from '../../model/model.js';
import type { Schema } from '../../model/schema.js';
import { MultiMap } from '../../util/multi-map.js';
import type { Kit } from './kit.js';
import type { ToolDefinition } from './tools.js';

const THROWS = /^(?:parse|parseAsync|parse_obj|parse_raw|model_validate(?:_json)?)$/;
const ANSWERS = /^safeParse(?:Async)?$/;

/** How much of a tool's schema is enforced, as far as its definition and its own code show. */
export function enforcementOf(
  kit: Kit,
  { input, validates = 'parsers', sentStrict, parts }: ToolDefinition,
  summary: Summary | undefined,
  roles: Roles,
): Schema['enforces'] {
  if (validates === 'any') return undefined;
  if (validates === 'parsers' && (!input || isParser(kit, input))) return undefined;
  if (input && summary && validatesItself(summary, unwrapSchema(input), roles)) return undefined;
  return (sentStrict ?? parts?.strict) ? 'choices' : 'types';
}

/** Strict mode is the provider's to enforce: OpenAI holds numbers to their bounds, and Anthropic only to an `enum`. */
export function settleStrictSchemas(model: Model): void {
  const strict = holdingsOf(model).filter(
    ({ binding }) => binding.tool.input?.enforces === 'choices',
  );
  for (const [tool, holdings] of MultiMap.groupBy(strict, ({ binding }) => binding.tool)) {
    const providers = holdings.map(({ agent }) => agent?.provider);
    if (!tool.input) continue;
    if (providers.every((provider) => provider === 'openai'))
      tool.input = { ...tool.input, enforces: undefined };
    else if (providers.some((provider) => provider !== 'openai' && provider !== 'anthropic'))
      tool.input = { ...tool.input, enforces: 'types' };
  }
}

/** Whether a schema can parse a value, as Zod's and Pydantic's do, and the AI SDK's `jsonSchema` with a `validate`. */
function isParser(kit: Kit, input: Value): boolean {
  return presentOptionsOf(input).every((schema) => {
    if (schema.kind !== 'call' || methodOf(schema) !== 'jsonSchema') return !isSchemaData(schema);
    const validate = fieldOf(argumentOf(schema, 1), 'validate');
    return presentOptionsOf(validate).some((one) => !acceptsAll(kit, one));
  });
}

function acceptsAll(kit: Kit, validate: Value): boolean {
  if (validate.kind !== 'function') return false;
  const { result, events } = kit.code.summarise(validate);
  return (
    events.every(({ kind }) => kind === 'return') &&
    optionsOf(result).every((answer) => booleanOf(fieldOf(answer, 'success')) === true)
  );
}

/** Whether nothing is done unless the arguments have passed a test against this very schema. */
function validatesItself(summary: Summary, schema: Value, roles: Roles): boolean {
  const calls = callsIn(summary);
  const effects = effectsOf(summary, roles);
  const tests = calls.filter((call) => usesArguments(call, roles) && testsAgainst(call, schema));
  const isDeed = (call: CallValue): boolean =>
    isUnrecognised(call)
      ? !tests.includes(call) && usesArguments(call, roles)
      : (effects.get(call)?.effect ?? 'read') !== 'read' && !effects.get(call)?.mild;
  return tests.some((test) => {
    const index = calls.indexOf(test);
    const inputs = new Set(sourcesOf(test));
    return calls.every(
      (call, at) => !isDeed(call) || (at < index ? inputs.has(call) : stops(test, call)),
    );
  });
}

function testsAgainst(call: CallValue, schema: Value): boolean {
  const method = methodOf(call) ?? '';
  if (THROWS.test(method) || ANSWERS.test(method)) return receiverOf(call) === schema;
  return (
    originOf(call.callee).module === 'jsonschema' &&
    method === 'validate' &&
    valuesIn(call).includes(schema)
  );
}

/** Whether a failure of the test keeps a later call from being made. */
function stops(test: CallValue, { moment }: CallValue): boolean {
  const guards = conjunctsOf(moment.guards);
  if (ANSWERS.test(methodOf(test) ?? ''))
    return guards.some((one) => one.kind === 'member' && one.of === test && one.name === 'success');
  return (
    conjunctsOf(test.moment.guards).every((guard) => guards.includes(guard)) &&
    test.moment.attempts.every(
      (attempt) =>
        moment.attempts.includes(attempt) ||
        attempt.handlers.every(({ body }) => body.some(leaves)),
    )
  );
}

function leaves(step: Step): boolean {
  return step.kind === 'throw' || (step.kind === 'return' && step.moment.helpers.length === 0);
}
