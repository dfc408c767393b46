import type { ToolCode } from '../../../behaviour/stages.js';
import { unseenArguments } from '../../../code/evaluate/functions.js';
import { sourcesOf } from '../../../code/flow.js';
import { memberValue, recordValue, slotFor, stringValue } from '../../../code/make.js';
import { isCallOf } from '../../../code/origin.js';
import { stringOf } from '../../../code/read.js';
import { schemaOf } from '../../../code/schema/index.js';
import type { Summary } from '../../../code/trace.js';
import type { FunctionValue, Value } from '../../../code/value.js';
import type { Gate } from '../../../model/contract.js';
import { propertiesOf } from '../../../model/schema.js';
import type { Tool } from '../../../model/tool.js';
import type { Kit } from '../../kit/kit.js';
import { option, unreadOptions } from '../../kit/options.js';
import { defineTool } from '../../kit/tools.js';
import { definitionOf, readTool as readForeignTool } from '../ai-sdk/tools.js';
import { PACKAGES } from './packages.js';
import { awaitsVerdict, inResumeData, isSuspension } from './pauses.js';

const MAX_NAME = 63;
const SUPPLIED = ['mastra', 'runtimeContext', 'requestContext', 'suspend', 'resumeData', 'writer'];

/** The name under which the model sees a key. */
export function sanitise(key: string): string {
  return key
    .replace(/[^\w-]/g, '_')
    .replace(/^(?=[\d-])/, '_')
    .slice(0, MAX_NAME);
}

export function isOwnTool(value: Value | undefined): boolean {
  return isCallOf(value, PACKAGES, 'createTool', 'Tool');
}

/** Every value that a function's run mentions. */
export function mentionedIn({ events, result }: Summary): Value[] {
  const values = events.flatMap((event) => [
    event.kind === 'call' ? event.call : event.value,
    ...event.moment.guards,
  ]);
  return sourcesOf({ kind: 'unknown', reason: '', span: result.span, from: [result, ...values] });
}

/** Several agents may hold one tool. */
const legacySummaries = new WeakMap<FunctionValue, Summary | undefined>();

function legacySummary(kit: Kit, fn: FunctionValue): Summary | undefined {
  if (!legacySummaries.has(fn)) legacySummaries.set(fn, summariseAsLegacy(kit, fn));
  return legacySummaries.get(fn);
}

/** Before version 1 the arguments are the first parameter's `context`. This runs `execute` as if they were the parameter itself. */
function summariseAsLegacy(kit: Kit, fn: FunctionValue): Summary | undefined {
  const first = unseenArguments(fn).args[0]?.value;
  const readsContext = mentionedIn(kit.code.summarise(fn)).some(
    (value) =>
      value.kind === 'member' &&
      value.name === 'context' &&
      value.of.kind === 'parameter' &&
      value.of.of.node === fn.node &&
      value.of.index === 0,
  );
  if (first?.kind !== 'parameter' || !readsContext) return undefined;
  const { span } = first;
  const caller = { ...first, index: 1 };
  const supplied = SUPPLIED.map(
    (name) => [name, slotFor(memberValue(caller, stringValue(name, span), span))] as const,
  );
  return kit.code.summarise(fn, [recordValue(span, [['context', slotFor(first)], ...supplied])]);
}

const passAsLegacy: ToolCode['argumentFor'] = ({ index }, { args, objectWith }) =>
  index === 0 ? objectWith({ context: args }) : undefined;

function unreadGate(definition: Value): Gate | undefined {
  const gate = { kind: 'unread', span: definition.span, claimed: false } as const;
  if (unreadOptions(definition))
    return { ...gate, reason: 'part of its definition cannot be read' };
  if (option(definition, 'execute')) return undefined;
  return { ...gate, reason: 'it has no `execute`, so the application decides whether it runs' };
}

/** One of Mastra's own tools or the AI SDK's, under the name that the model sees. */
export function readTool(kit: Kit, value: Value, name: string): Tool | undefined {
  if (!isOwnTool(value) && !option(value, 'id')) {
    const foreign = definitionOf(value);
    return foreign && readForeignTool(kit, foreign, name);
  }
  const [input, output, run] = ['inputSchema', 'outputSchema', 'execute'].map((key) =>
    option(value, key),
  );
  const hasOwnContext = propertiesOf(input && schemaOf(input)?.json).has('context');
  const variable = 'name' in value ? value.name : undefined;
  const aliases = [...new Set([stringOf(option(value, 'id')), variable])]
    .filter((alias) => alias !== undefined)
    .filter((alias) => alias !== name);
  const tool = defineTool(kit, {
    name,
    span: value.span,
    description: option(value, 'description'),
    input,
    run,
    summarise: hasOwnContext ? undefined : (fn) => legacySummary(kit, fn),
    ...(awaitsVerdict(value) && { asks: isSuspension, answered: inResumeData }),
    gates: [unreadGate(value)],
    parts: {
      aliases: aliases.length > 0 ? aliases : undefined,
      output: output && schemaOf(output),
    },
  });
  const code = kit.behaviours.codeOf(tool);
  if (code?.summary)
    kit.behaviours.implement(tool, { ...code, summary: undefined, argumentFor: passAsLegacy });
  return tool;
}
