import { isJsonArray, isJsonObject, type Json, type JsonObject } from '../../../model/json.js';
import { propertiesOf, type Schema } from '../../../model/schema.js';
import type { Data } from '../../../source/data.js';
import { parseJson } from '../../../source/json.js';
import { option, parameter, type N8nExport, type N8nNode } from './export.js';

interface Assignment {
  /** The top-level field. */
  readonly name: string;
  /** It sets only a part of that field. */
  readonly nested: boolean;
  readonly value: Data;
}

/** What an Edit Fields node sets, in any of its three layouts. Absent when it builds raw JSON. */
export function assignedFields(node: N8nNode): Assignment[] | undefined {
  if (option(node, 'mode') === 'raw') return undefined;
  const rows = ['assignments', 'fields', 'values'].flatMap((layout) =>
    (parameter(node, layout)?.entries ?? []).flatMap(({ value }) => value.items),
  );
  return rows.flatMap((row) => {
    const [name = '', ...rest] = (row.get('name')?.string ?? '').replace(/^=/, '').split('.');
    const value = row.entries.find(({ key }) => /^(?:[a-z]+V|v)alue$/.test(key))?.value;
    return value ? [{ name, nested: rest.length > 0, value }] : [];
  });
}

export function keepsInput(node: N8nNode): boolean {
  if (node.version < 3) return parameter(node, 'keepOnlySet')?.boolean !== true;
  if (node.version < 3.3) return option(node, 'include') !== 'none';
  return parameter(node, 'includeOtherFields')?.boolean === true;
}

/** Every field of a node's items, where those are known. */
export function ownFields(node: N8nNode): readonly string[] | undefined {
  if (isSendAndWait(node)) return ['data'];
  if (node.type === 'agent' || node.type === 'informationExtractor') return ['output'];
  if (node.type === 'chainLlm') return ['text', 'output'];
  if (node.type !== 'set' || keepsInput(node)) return undefined;
  return assignedFields(node)?.map(({ name }) => name);
}

/** Whether a node that fails still puts out an item, by its usual output. */
export function carriesOn(node: N8nNode | undefined): boolean {
  const onError = node?.data.get('onError')?.string;
  return onError === 'continueRegularOutput' || node?.data.get('continueOnFail')?.boolean === true;
}

export function isSendAndWait(node: N8nNode): boolean {
  return option(node, 'operation') === 'sendAndWait';
}

/** Version 3 of Loop Over Items swapped its outputs, and version 1 has no "done". */
export function loopOutputs(node: N8nNode): { body: string; done: string } | undefined {
  if (node.type !== 'splitInBatches' || node.disabled) return undefined;
  return node.version >= 3 ? { body: '1', done: '0' } : { body: '0', done: '1' };
}

/** The node that gives a model's answer its shape. */
export function parserOf(node: N8nNode, workflow: N8nExport): N8nNode | undefined {
  if (node.type === 'informationExtractor') return node;
  if (parameter(node, 'hasOutputParser')?.boolean !== true) return undefined;
  return workflow.withParts(node).find(({ type }) => type === 'outputParserStructured');
}

/** The schema that a parser or tool gives as text, by example, or as a list of attributes. */
export function declaredSchema(node: N8nNode): Schema | undefined {
  const attributes = parameter(node, 'attributes', 'attributes');
  const mode = option(node, 'schemaType', attributes ? 'fromAttributes' : 'fromJson');
  if (attributes && mode === 'fromAttributes') {
    const names = attributes.items.flatMap((row) => row.get('name')?.string ?? []);
    const properties = Object.fromEntries(names.map((name) => [name, {}]));
    return { json: { type: 'object', properties }, span: attributes.span };
  }
  const written =
    mode === 'manual' ? parameter(node, 'inputSchema') : parameter(node, 'jsonSchema');
  const source = written ?? parameter(node, 'jsonSchemaExample');
  if (source?.string === undefined) return undefined;
  const value = parseJson(source.span.file, source.string).documents[0]?.json();
  const json = written || value === undefined ? value : schemaLike(value);
  if (!isJsonObject(json)) return undefined;
  // n8n may or may not take off a wrapper that repeats its own `output`.
  return { json, span: source.span, partial: propertiesOf(json).has('output') };
}

function schemaLike(example: Json): JsonObject {
  if (isJsonArray(example)) return { type: 'array', items: schemaLike(example[0] ?? null) };
  if (example === null) return {};
  if (typeof example !== 'object') return { type: typeof example };
  const fields = Object.entries(example).map(([name, value]) => [name, schemaLike(value ?? null)]);
  return { type: 'object', properties: Object.fromEntries(fields) as JsonObject };
}
