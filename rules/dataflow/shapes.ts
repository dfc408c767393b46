import { admitsMore, typesOf } from '../../src/heuristics/schemas/fit.js';
import type { Reference } from '../../src/model/expression.js';
import { isJsonObject, type JsonObject } from '../../src/model/json.js';
import { propertiesOf, type Schema } from '../../src/model/schema.js';
import type { Workflow, WorkflowNode } from '../../src/model/workflow.js';

/** What a schema says of the value at a path. Both parts are absent where it does not say. */
export interface Shape {
  readonly json?: JsonObject;
  /** The step of the path that the schema lacks, and the fields that it has there. */
  readonly missing?: { readonly field: string; readonly among: readonly string[] };
}

export function shapeAt(schema: Schema | undefined, path: readonly string[]): Shape {
  if (!schema || schema.partial) return {};
  let { json } = schema;
  for (const field of path) {
    const properties = propertiesOf(json);
    const next = properties.get(field) ?? (/^\d+$/.test(field) ? json.items : undefined);
    if (isJsonObject(next)) json = next;
    else return lacks(json, field) ? { missing: { field, among: [...properties.keys()] } } : {};
  }
  return { json };
}

function lacks(json: JsonObject, field: string): boolean {
  const types = typesOf(json);
  if (types.length === 0 || types.includes('object')) return !admitsMore(json);
  return field !== 'length' && !/^\d+$/.test(field);
}

function outputOf({ action, output }: WorkflowNode): Schema | undefined {
  if (output) return output;
  if (action.kind === 'tool') return action.binding.tool.output;
  return action.kind === 'agent' ? action.agent.output : undefined;
}

/** Looks up the shapes of one workflow's references. */
export function shapesIn(workflow: Workflow): (reference: Reference) => Shape {
  const outputs = new Map(workflow.nodes.map((node) => [node.id, outputOf(node)]));
  return ({ root, path }) => {
    if (root === 'input') return shapeAt(workflow.input, path);
    return root === 'node' ? shapeAt(outputs.get(path[0] ?? ''), path.slice(1)) : {};
  };
}

/** A reference as the policy writes it: `$check.received`. */
export function referenceText({ root, path }: Pick<Reference, 'root' | 'path'>): string {
  return `$${(root === 'node' ? path : [root, ...path]).join('.')}`;
}
