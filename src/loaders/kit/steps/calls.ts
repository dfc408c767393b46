import { classifyCall } from '../../../libraries/index.js';
import { valuesIn } from '../../../code/make.js';
import { methodOf } from '../../../code/origin.js';
import { bodyOf, storesOf } from '../../../behaviour/body.js';
import type { Roles } from '../../../code/flow.js';
import type { Summary } from '../../../code/trace.js';
import type { CallValue, Value } from '../../../code/value.js';
import { createContract } from '../../../model/contract.js';
import { bindingsOfNode } from '../../../model/model.js';
import { propertiesOf, requiredOf } from '../../../model/schema.js';
import { spanKey, type Span } from '../../../model/span.js';
import { createTool, createBinding, type Tool } from '../../../model/tool.js';
import type { Arguments } from '../../../model/workflow.js';
import type { Kit } from '../kit.js';
import { flatDerived } from './simplify.js';
import type { Walk } from './walk.js';

/** The arguments of a direct call of a tool: field by field if they are written out, and else all from what is given. */
export function argumentsFor(
  walk: Walk,
  tool: Tool,
  given: readonly Value[],
  span: Span,
): Arguments {
  const [record] = given;
  if (
    given.length === 1 &&
    record?.kind === 'record' &&
    record.rest.length === 0 &&
    !record.fields.has('args')
  ) {
    return Object.fromEntries(
      [...record.fields].map(([name, slot]) => [
        name,
        { value: walk.expression(slot.value), span: slot.span },
      ]),
    );
  }
  const value = flatDerived(...given.map((one) => walk.expression(one)));
  const names = [...requiredOf(tool.input?.json), ...propertiesOf(tool.input?.json).keys()];
  return Object.fromEntries(names.map((name) => [name, { value, span }]));
}

/** Whatever a step's function is given may have come from a model. */
const FROM_THE_RUN: Roles = ({ index }) => (index === 0 ? 'arguments' : 'context');

function effectTool(kit: Kit, call: CallValue, name: string): Tool {
  const { span, moment } = call;
  const event = { kind: 'call', call, span, moment } as const;
  const summary: Summary = { trace: [event], events: [event], result: call, gaps: [] };
  const key = `step ${spanKey(span)} ${name}`;
  const known = kit.tools.get(key);
  if (known) return known;
  const body = bodyOf(summary, span, FROM_THE_RUN);
  const stores = storesOf(summary);
  const replacesEntry = stores.writes.length > 0 && /^(a?put|upsert)$/.test(methodOf(call) ?? '');
  const tool = createTool({
    name,
    span,
    origin: 'step',
    body,
    contract: createContract({ ...stores, idempotent: replacesEntry || undefined }),
  });
  kit.tools.set(key, tool);
  kit.model.tools.push(tool);
  return tool;
}

/** A well-known call that changes something or brings labelled data in. */
export function hasEffect(call: CallValue): boolean {
  const { effect, returns = [], store } = classifyCall(call) ?? {};
  return effect !== undefined && (effect !== 'read' || returns.length > 0 || store !== undefined);
}

/** Adds a step for a call that has an effect. It is named after its function. */
export function addEffect(kit: Kit, walk: Walk, call: CallValue): void {
  if (!hasEffect(call)) return;
  const [outermost] = call.moment.helpers;
  const tool = effectTool(kit, call, outermost?.callee.name ?? walk.steps.owner.id);
  const value = flatDerived(...valuesIn(call).map((given) => walk.expression(given)));
  const earlier = walk.steps.nodes.flatMap(bindingsOfNode).find((other) => other.tool === tool);
  const binding = earlier ?? createBinding(tool, { span: outermost?.span ?? call.span });
  const recipients = classifyCall(call)?.recipients?.map((one) => walk.expression(one));
  const args = { input: { value, span: call.span } };
  walk.produce(call, { kind: 'tool', binding, args, recipients });
}
