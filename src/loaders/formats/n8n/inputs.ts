import type { JsonObject } from '../../../model/json.js';
import type { Schema } from '../../../model/schema.js';
import type { Span } from '../../../model/span.js';
import { leavesOf } from '../../shared/low-code/values.js';
import { isModelFilled } from './catalogue.js';
import { parameter, type N8nNode } from './export.js';
import { declaredSchema } from './shapes.js';
import { accessesIn } from './syntax.js';

interface Input {
  readonly name: string;
  readonly description: string | undefined;
  readonly type: string | undefined;
  readonly required: boolean;
  readonly span: Span;
}

/** The arguments that a tool node leaves to the model. */
export function inputSchemaOf(node: N8nNode): Schema | undefined {
  if (parameter(node, 'specifyInputSchema')?.boolean) return declaredSchema(node);
  const inputs = new Map(
    [...fromAI(node), ...httpToolInputs(node)].map((input) => [input.name, input]),
  );
  if (inputs.size === 0) return undefined;
  const each = <T>(pick: (input: Input) => T): Record<string, T> =>
    Object.fromEntries([...inputs].map(([name, input]) => [name, pick(input)]));
  const required = [...inputs.values()].filter((input) => input.required).map(({ name }) => name);
  return {
    json: { type: 'object', properties: each(propertyOf), required },
    span: node.parameters?.span ?? node.span,
    propertySpans: each(({ span }) => span),
  };
}

function propertyOf({ type = 'string', description }: Input): JsonObject {
  return {
    ...(['string', 'number', 'boolean'].includes(type) && { type }),
    ...(description && { description }),
  };
}

function fromAI(node: N8nNode): Input[] {
  return leavesOf(node.parameters).flatMap(({ data: { string = '', span } }) =>
    accessesIn(string).flatMap((access) => {
      if (access.kind !== 'model') return [];
      const [name, description, type, fallback] = access.parameters;
      return name ? [{ name, description, type, required: fallback === undefined, span }] : [];
    }),
  );
}

function httpToolInputs(node: N8nNode): Input[] {
  if (node.type !== 'toolHttpRequest') return [];
  return ['parametersQuery', 'parametersHeaders', 'parametersBody', 'placeholderDefinitions']
    .flatMap((group) => parameter(node, group, 'values')?.items ?? [])
    .filter(isModelFilled)
    .flatMap((row) =>
      (row.get('name')?.strings() ?? []).map(({ value: name, span }) => ({
        name,
        description: row.get('description')?.string,
        type: row.get('type')?.string,
        required: row.get('valueProvider')?.string !== 'modelOptional',
        span,
      })),
    );
}
