import { clashOf, misfitOf, refusesOthers } from '../../src/heuristics/schemas/fit.js';
import { spanInSchema } from '../../src/heuristics/schemas/walk.js';
import type { Expression, Reference } from '../../src/model/expression.js';
import type { Diagnostic } from '../../src/model/finding.js';
import type { JsonObject } from '../../src/model/json.js';
import { propertiesOf, requiredOf, type Schema } from '../../src/model/schema.js';
import { titleOf, visibleId, type Arguments, type WorkflowNode } from '../../src/model/workflow.js';
import { nearestName } from '../../src/source/suggest.js';
import type { Rule } from '../rule.js';
import { referenceText, shapesIn, type Shape } from './shapes.js';

/** A node that hands arguments to a tool or a sub-workflow. */
interface Call {
  readonly node: WorkflowNode;
  readonly callee: string;
  readonly schema: Schema;
  readonly args: Arguments;
}

type Fault = Omit<Diagnostic, 'subject'>;

export const rule: Rule = {
  id: 'schema-mismatch',
  severity: 'error',
  *check({ model }) {
    for (const { name, span, user } of model.strayArguments) {
      yield {
        message: `the policy for ${user} relies on an argument ${name}, which no call has`,
        span,
        help: `name one of the tool's parameters, or add ${name} to its schema`,
        subject: { name },
      };
    }
    for (const workflow of model.workflows) {
      const shapeOf = shapesIn(workflow);
      for (const node of workflow.nodes) {
        const call = callOf(node);
        if (!call || call.schema.partial) continue;
        const tool = node.action.kind === 'tool' ? call.callee : undefined;
        const subject = { workflow: workflow.name, node: visibleId(node), tool };
        for (const fault of [...nameFaults(call), ...valueFaults(call, shapeOf)])
          yield { ...fault, subject };
      }
    }
  },
};

function callOf(node: WorkflowNode): Call | undefined {
  const { action } = node;
  if (action.kind !== 'tool' && action.kind !== 'workflow') return undefined;
  const { name: callee, input: schema } =
    action.kind === 'tool'
      ? { name: action.binding.name, input: action.binding.tool.input }
      : action.workflow;
  return schema && action.args && { node, callee, schema, args: action.args };
}

function* nameFaults({ node, callee, schema, args }: Call): Iterable<Fault> {
  const properties = propertiesOf(schema.json);
  const required = requiredOf(schema.json);
  const missing = new Set(
    required.filter(
      (name) => !Object.hasOwn(args, name) && properties.get(name)?.default === undefined,
    ),
  );
  for (const [name, { span }] of Object.entries(args)) {
    if (properties.has(name) || required.includes(name)) continue;
    // A misspelt argument is one fault, not a stray one and a missing one.
    const meant = nearestName(
      name,
      [...properties.keys()].filter((other) => !Object.hasOwn(args, other)),
    );
    const replacesRequired = meant !== undefined && missing.delete(meant);
    if (!replacesRequired && !refusesOthers(schema.json)) continue;
    const message = `${titleOf(node)} passes ${name}, which ${callee} does not take`;
    yield { message, span, help: meant ? `did you mean ${meant}?` : `remove ${name}` };
  }
  if (missing.size === 0) return;
  const names = [...missing].join(', ');
  yield {
    message: `${titleOf(node)} calls ${callee} without ${names}, which it requires`,
    span: node.span,
    help: `pass ${names}`,
    related: [{ span: spanInSchema(schema, ['properties', ...missing]), message: 'required here' }],
  };
}

function* valueFaults(
  { node, callee, schema, args }: Call,
  shapeOf: (reference: Reference) => Shape,
): Iterable<Fault> {
  const properties = propertiesOf(schema.json);
  for (const [name, { value, span }] of Object.entries(args)) {
    const wanted = properties.get(name);
    const misfit = wanted && misfitOfArgument(value, wanted, shapeOf);
    if (!misfit) continue;
    const given = value.kind === 'reference' ? referenceText(value) : 'a value';
    yield {
      message: `${titleOf(node)} passes ${given} as ${name} to ${callee}, but it ${misfit}`,
      span,
      help: `pass a value that fits ${name}, or change the schema`,
      related: [
        { span: spanInSchema(schema, ['properties', name]), message: `${name} is declared here` },
      ],
    };
  }
}

function misfitOfArgument(
  value: Expression,
  wanted: JsonObject,
  shapeOf: (reference: Reference) => Shape,
): string | undefined {
  if (value.kind === 'literal')
    return value.value === undefined ? undefined : misfitOf(value.value, wanted);
  const given = value.kind === 'reference' ? shapeOf(value).json : undefined;
  return given && clashOf(given, wanted);
}
