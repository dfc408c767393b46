import { isJsonArray, isJsonObject, type Json, type JsonObject } from '../../../model/json.js';
import type { Schema } from '../../../model/schema.js';
import { createTool, type Annotations, type Provider, type Tool } from '../../../model/tool.js';
import type { Data } from '../../../source/data.js';

const GEMINI_TYPE = /^(OBJECT|ARRAY|STRING|NUMBER|INTEGER|BOOLEAN|NULL)$/;
const INPUT_KEYS = [
  'inputSchema',
  'input_schema',
  'parameters',
  'parametersJsonSchema',
  'parameters_json_schema',
];
const OUTPUT_KEYS = ['outputSchema', 'output_schema', 'responseJsonSchema', 'response'];

/** The part that holds the name: OpenAI Chat and Bedrock put it one level down. */
function bodyOf(item: Data): Data {
  const nested = ['function', 'custom', 'toolSpec'].map((key) => item.get(key));
  return nested.find((body) => body?.kind === 'map') ?? item;
}

function schemaUnder(body: Data, keys: readonly string[]): Data | undefined {
  const schema = keys.map((key) => body.get(key)).find((each) => each?.kind === 'map');
  return schema?.get('json') ?? schema;
}

/** Whether its shape shows a tool, and not just anything that has a name and parameters. */
export function isDefinition(item: Data, isLone: boolean): boolean {
  const body = bodyOf(item);
  // A recorded call has a name too.
  if (body.get('name')?.string === undefined || body.get('arguments')) return false;
  if (body !== item && item.get('type')?.string === 'function') return true;
  const input = schemaUnder(body, INPUT_KEYS);
  const isObject = input?.get('type')?.string?.toLowerCase() === 'object';
  if (!isObject && input?.get('properties')?.kind !== 'map') return false;
  // Manifests of many kinds have a name and an input schema, and much else besides.
  return !isLone || body.entries.length <= 5;
}

function providerOf(item: Data, input: Data | undefined): Provider | undefined {
  if (item.get('type')?.string === 'function' || bodyOf(item) === item.get('function')) {
    return 'openai';
  }
  if (item.get('input_schema')) return 'anthropic';
  return GEMINI_TYPE.test(input?.get('type')?.string ?? '') ? 'gemini' : undefined;
}

/** Gemini spells types in capitals. */
function withPlainTypes(json: JsonObject): JsonObject {
  const convert = (value: Json | undefined): Json | undefined => {
    if (isJsonArray(value)) return value.map((item) => convert(item) ?? null);
    return isJsonObject(value) ? withPlainTypes(value) : value;
  };
  return Object.fromEntries(
    Object.entries(json).map(([key, value]) => {
      const isType = key === 'type' && typeof value === 'string' && GEMINI_TYPE.test(value);
      return [key, isType ? value.toLowerCase() : convert(value)];
    }),
  );
}

function schemaOf(data: Data | undefined, provider: Provider | undefined): Schema | undefined {
  const schema = data?.schema();
  return schema && provider === 'gemini'
    ? { ...schema, json: withPlainTypes(schema.json) }
    : schema;
}

function annotationsOf(data: Data | undefined): Annotations | undefined {
  if (data?.kind !== 'map') return undefined;
  return {
    span: data.span,
    readOnly: data.get('readOnlyHint')?.boolean,
    destructive: data.get('destructiveHint')?.boolean,
    idempotent: data.get('idempotentHint')?.boolean,
    openWorld: data.get('openWorldHint')?.boolean,
  };
}

/** One function definition, in the spelling of OpenAI, Anthropic, Gemini, Bedrock or MCP. */
export function readDefinition(item: Data, listProvider: Provider | undefined): Tool | undefined {
  const body = bodyOf(item);
  const name = body.get('name');
  if (!name?.string) return undefined;
  const input = schemaUnder(body, INPUT_KEYS);
  const provider = listProvider ?? providerOf(item, input);
  return createTool({
    name: name.string,
    span: name.span,
    origin: item.get('inputSchema') ? 'server' : 'list',
    description: body.get('description')?.text(),
    input: schemaOf(input, provider),
    output: schemaOf(schemaUnder(body, OUTPUT_KEYS), provider),
    provider,
    strict: body.get('strict')?.boolean,
    annotations: annotationsOf(body.get('annotations')),
  });
}
