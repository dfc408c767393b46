import { isCallOf, methodOf, originOf } from '../../../code/origin.js';

import { booleanOf } from '../../../code/read.js';
import { schemaOf } from '../../../code/schema/index.js';
import type { Value } from '../../../code/value.js';
import type { Gate } from '../../../model/contract.js';
import { isJsonObject } from '../../../model/json.js';
import type { Schema } from '../../../model/schema.js';
import type { Span } from '../../../model/span.js';
import type { CatalogueEntry, Tool } from '../../../model/tool.js';
import { closed } from '../../kit/closed-schema.js';
import type { Kit } from '../../kit/kit.js';
import { option, unreadOptions } from '../../kit/options.js';
import { defineTool } from '../../kit/tools.js';
import { withSpreadTools } from '../../kit/spread-tools.js';
import { PACKAGES } from './dialect.js';

export const TOOL_FACTORIES = ['tool', 'dynamicTool'];

const HOSTED = "it runs in the provider's sandbox";

/** The tools of `openai.tools`, `anthropic.tools` and their kin, by the start of their factory's name. */
const PROVIDER_TOOLS: readonly (readonly [RegExp, CatalogueEntry])[] = [
  [
    /^(webSearch|googleSearch|enterpriseWebSearch|xSearch|\w+Search(?<!fileSearch|toolSearch))/,
    { effect: 'read', reason: 'it searches the web', returns: ['untrusted'] },
  ],
  [
    /^(webFetch|urlContext)/,
    { effect: 'read', reason: 'it fetches a page', returns: ['untrusted'], destination: 'chosen' },
  ],
  [
    /^(fileSearch|toolSearch|imageGeneration|googleMaps)/,
    { effect: 'read', reason: 'it only looks up or generates content' },
  ],
  [/^code(Interpreter|Execution)/, { effect: 'exec', reason: 'it runs code', contained: HOSTED }],
  [/^(bash|shell|localShell|computer)/, { effect: 'exec', reason: 'it runs commands' }],
  [/^(textEditor|applyPatch|memory)/, { effect: 'write', reason: 'it edits files' }],
];

function catalogueEntryOf(value: Value): CatalogueEntry | undefined {
  if (value.kind !== 'call') return undefined;
  const { module = '', path } = originOf(value.callee);
  if (path.at(-2) !== 'tools' || !(module === 'ai' || module.startsWith('@ai-sdk/')))
    return undefined;
  return PROVIDER_TOOLS.find(([pattern]) => pattern.test(methodOf(value) ?? ''))?.[1];
}

/** `tool()` only adds types, so a plain object with the same fields is a tool too, and so is a spread copy of one. */
export function definitionOf(value: Value): Value | undefined {
  const isTool = (one: Value): boolean => isCallOf(one, PACKAGES, ...TOOL_FACTORIES);
  if (value.kind === 'call' && isTool(value)) {
    const [given] = value.args;
    const options = given && withSpreadTools(given.value, isTool);
    return options && options !== given.value
      ? { ...value, args: [{ ...given, value: options }] }
      : value;
  }
  if (catalogueEntryOf(value)) return value;
  if (value.kind !== 'record') return undefined;
  const whole = withSpreadTools(value, isTool);
  return option(whole, 'inputSchema', 'parameters', 'execute', 'generate') ? whole : undefined;
}

/** Without `execute` the call goes back to the application, which may or may not ask a person. */
function callerGate(definition: Value, span: Span): Gate {
  const reason = unreadOptions(definition)
    ? 'part of its definition cannot be read'
    : 'it has no `execute`, so the application decides whether it runs';
  return { kind: 'unread', reason, span, claimed: false };
}

/** The SDK closes the objects of a Zod schema, and leaves optional fields optional. JSON Schema goes as written. */
function schemaAsSent(input: Value): Schema | undefined {
  const schema = schemaOf(input);
  const json = isCallOf(input, PACKAGES, 'jsonSchema') ? schema?.json : closed(schema?.json);
  return schema && isJsonObject(json) ? { ...schema, json } : undefined;
}

/** The model sees a tool under its key in `tools`. */
export function readTool(kit: Kit, definition: Value, name: string): Tool {
  const { span } = definition;
  const catalogue = catalogueEntryOf(definition);
  const run = option(definition, 'execute', 'generate');
  const variable = 'name' in definition ? definition.name : undefined;
  const input = catalogue ? undefined : option(definition, 'inputSchema', 'parameters');
  const strict = booleanOf(option(definition, 'strict'));
  const isHandedBack = !run && !catalogue;
  return defineTool(kit, {
    name,
    span,
    description: option(definition, 'description'),
    input,
    run,
    gates: [
      isHandedBack || (!catalogue && unreadOptions(definition))
        ? callerGate(definition, span)
        : undefined,
    ],
    parts: {
      origin: catalogue ? 'builtin' : 'code',
      catalogue,
      strict,
      ...(strict && input && { input: schemaAsSent(input) }),
      aliases: variable !== undefined && variable !== name ? [variable] : undefined,
    },
  });
}
