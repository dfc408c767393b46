// A schema that is only sent to the model is a hint. This finds out whether anything holds the arguments to it.
import { effectsOf, isUnrecognised } from '../../behaviour/effects.js';
import { sourcesOf, usesArguments, type Roles } from '../../code/flow.js';
import { conjunctsOf } from '../../code/logic.js';
import { valuesIn } from '../../code/make.js';
import { methodOf, originOf, receiverOf } from '../../code/origin.js';
import { argumentOf, booleanOf, fieldOf, optionsOf, presentOptionsOf } from '../../code/read.js';
import { isSchemaData, unwrapSchema } from '../../code/schema/index.js';
import type { Step, Summary } from '../../code/trace.js';
import type { CallValue, Value } from '../../code/value.js';
import { holdingsOf, type Model } from '../../model/model.js';
import type { Schema } from '../../model/schema.js';
import { spanKey } from '../../model/span.js';
import { MultiMap } from '../../util/multi-map.js';
import type { Kit } from './kit.js';
import type { ToolDefinition } from './tools.js';

const THROWS = /^(?:parse|parseAsync|parse_obj|parse_raw|model_validate(?:_json)?)$/;
const ANSWERS = /^safeParse(?:Async)?$/;

/** How much of a tool's schema is enforced, as far as its definition and its own code show. */
export function enforcementOf(
  kit: Kit,
  { input, validates = 'parsers', sentStrict, parts, origins }: ToolDefinition,
  summary: Summary | undefined,
  roles: Roles,
): Schema['enforces'] {
  if (validates === 'any') return undefined;
  if (validates === 'parsers' && (!input || isParser(kit, input))) return undefined;
  if (input && summary) {
    const schema = unwrapSchema(input);
    const isTest = (call: CallValue): boolean => testsAgainst(kit, call, schema);
    if (validatesItself(summary, roles, isTest, origins)) return undefined;
  }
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
function validatesItself(
  summary: Summary,
  roles: Roles,
  isTest: (call: CallValue) => boolean,
  origins: ToolDefinition['origins'],
): boolean {
  const effects = effectsOf(summary, roles);
  // An arm of a dispatcher has the arguments in place of the call that decoded them.
  const steps = summary.events.flatMap((event) => {
    const written = origins?.get(event) ?? event;
    const read = event.kind === 'call' ? event.call : event.value;
    return written.kind === 'call' ? [{ call: written.call, read }] : [];
  });
  const isDeed = ({ call, read }: (typeof steps)[number]): boolean => {
    if (read.kind !== 'call' || isTest(call)) return false;
    const { effect = 'read', mild = false } = effects.get(read) ?? {};
    return isUnrecognised(read) ? usesArguments(read, roles) : effect !== 'read' && !mild;
  };
  return steps.some(({ call: test, read }, index) => {
    if (!isTest(test) || !usesArguments(read, roles)) return false;
    const inputs = new Set(sourcesOf(test));
    return steps.every(
      (step, at) => !isDeed(step) || (at < index ? inputs.has(step.call) : stops(test, step.call)),
    );
  });
}

function testsAgainst({ code }: Kit, call: CallValue, schema: Value): boolean {
  const method = methodOf(call) ?? '';
  if (THROWS.test(method) || ANSWERS.test(method)) return receiverOf(call) === schema;
  const { module } = originOf(call.callee);
  if (module === 'jsonschema') return method === 'validate' && valuesIn(call).includes(schema);
  // `Model(**arguments)` shows as a call of Pydantic's base class.
  return (
    module === 'pydantic' &&
    call.keywords.rest.length > 0 &&
    code.instances.some(
      ({ instanceOf, span }) => instanceOf === schema && spanKey(span) === spanKey(call.span),
    )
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
