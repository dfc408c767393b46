import { derived, reference, type Expression } from '../../../model/expression.js';
import type { Located } from '../../../model/span.js';
import type { Arguments } from '../../../model/workflow.js';
import type { Behaviour, Step, Way } from '../../shared/graph/step.js';
import { setEntry, stepCall } from '../../shared/low-code/actions.js';
import { noteActingCode } from '../embedded-code.js';
import { Agents } from './agents.js';
import { asksPerson, pauseOf } from './approvals.js';
import { catalogueOf } from './catalogue.js';
import { codeAction, codeOf } from './code.js';
import type { Reading } from './context.js';
import { option, parameter, type N8nNode } from './export.js';
import {
  convertsMedia,
  INBOUND,
  isTrigger,
  MODEL_CALLS,
  PASSING,
  RESHAPING,
  TIMERS,
} from './node-types.js';
import { routingOf } from './routing.js';
import { Scope } from './scope.js';
import { assignedFields, carriesOn, keepsInput, loopOutputs } from './shapes.js';
import { storeUse } from './stores.js';
import { calledAt, describeCall, passedBy } from './sub-workflows.js';
import { addUnknownType, retryOf } from './tools.js';

const ONWARDS: Way = { kind: 'next', output: '0' };

export function readSteps(reading: Reading): Map<string, Step> {
  const agents = new Agents(reading);
  return new Map(
    reading.source.steps.map((node) => {
      const behaviour = behaviourOf(node, reading, agents);
      const way = behaviour.way ?? ONWARDS;
      const failure = node.disabled ? {} : failureOf(node, way, reading);
      const { name: id, type: kind, span } = node;
      return [id, { id, kind, span, way, ...failure, ...behaviour }];
    }),
  );
}

function failureOf(node: N8nNode, way: Way, { source }: Reading): Partial<Step> {
  const onError = node.data.get('onError')?.string;
  const retry = retryOf(node);
  if (onError === 'continueErrorOutput') {
    const used = 'cases' in way ? way.cases.map(({ output }) => Number(output)) : [0];
    const wired = source.wiring.outputs(node.name).map(Number);
    return { retry, errorOutput: String(Math.max(Math.max(...used) + 1, ...wired)) };
  }
  return { retry, errorOutput: carriesOn(node) ? '0' : undefined };
}

function behaviourOf(node: N8nNode, reading: Reading, agents: Agents): Behaviour {
  const scope = new Scope(reading.items, node);
  const { type } = node;
  if (isTrigger(node)) {
    agents.serve(node, scope);
    if (node.disabled && isSuperseded(node, reading))
      return { action: { kind: 'compute', from: [] }, way: { kind: 'stop' } };
    const from = TIMERS.has(type) ? [] : [reference('input')];
    return {
      action: { kind: 'compute', from },
      returns: INBOUND.has(type) ? ['untrusted'] : undefined,
    };
  }
  const passes: Behaviour = { action: { kind: 'compute', from: [scope.input()] } };
  if (node.disabled) return passes;
  if (asksPerson(node)) return { action: pauseOf(node) };
  if (convertsMedia(node))
    return { action: { kind: 'compute', from: [scope.input(), scope.value(node.parameters)] } };
  if (MODEL_CALLS.has(type)) return agents.behaviourOf(node, scope);
  if (type === 'set') return setBehaviour(node, scope);
  if (type === 'merge') return { ...passes, waits: mergeNeeds(node) };
  if (type === 'stopAndError') return { ...passes, way: { kind: 'stop' } };
  if (type === 'splitInBatches') return loopBehaviour(node, reading);
  if (type === 'executeWorkflow') return callBehaviour(node, scope, reading);
  const wired = reading.source.wiring.outputs(node.name);
  if (PASSING.has(type) || type === 'chat')
    return { ...passes, way: routingOf(node, scope, wired) ?? ONWARDS };
  if (!RESHAPING.has(type)) return appBehaviour(node, scope, reading);
  noteActingCode(reading.model, node, codeOf(node));
  const action = codeAction(node, scope) ?? {
    kind: 'compute',
    from: [scope.input(), scope.value(node.parameters)],
  };
  if (type !== 'compareDatasets') return { action };
  const cases = wired.map((output) => ({ when: derived(), output }));
  return { action, waits: 'one', way: { kind: 'each', cases } };
}

/** A deactivated trigger starts nothing. It is followed only where the steps after it would otherwise go unchecked. */
function isSuperseded({ name }: N8nNode, { source: { wiring, nodes } }: Reading): boolean {
  return wiring
    .from(name)
    .every(({ to }) => wiring.into(to).some(({ from }) => !nodes.get(from)?.disabled));
}

function setBehaviour(node: N8nNode, scope: Scope): Behaviour {
  const from = keepsInput(node) ? [scope.input()] : [];
  const assigned = assignedFields(node);
  if (!assigned) from.push(scope.value(parameter(node, 'jsonOutput')));
  const fields = new Map<string, Located<Expression>>();
  for (const { name, nested, value: data } of assigned ?? []) {
    const value = scope.value(data);
    const earlier = fields.get(name)?.value ?? derived();
    // A constant here is a setting that the author expects to change, so no branch is ruled out by it.
    const isSetting = value.kind === 'literal' && typeof value.value !== 'number';
    fields.set(name, {
      value: nested ? derived(earlier, value) : isSetting ? derived() : value,
      span: data.span,
    });
  }
  return { action: { kind: 'compute', from, fields: Object.fromEntries(fields) } };
}

/** Appending needs one input. Pairing items, or choosing a branch, gives nothing unless all arrive. */
function mergeNeeds(node: N8nNode): 'one' | 'all' {
  const isLenient =
    ['append', 'combineBySql', 'passThrough', 'removeKeyMatches'].includes(
      option(node, 'mode', 'append'),
    ) ||
    option(node, 'joinMode', 'keepMatches') !== 'keepMatches' ||
    parameter(node, 'options', 'includeUnpaired')?.boolean === true;
  return isLenient ? 'one' : 'all';
}

function loopBehaviour(node: N8nNode, { items, source }: Reading): Behaviour {
  const { body = '0', done = '1' } = loopOutputs(node) ?? {};
  const entering = items.forwardWires(node.name);
  const returning = source.wiring.into(node.name).filter((wire) => !entering.includes(wire));
  return {
    action: { kind: 'iterate', over: derived(items.arriving(entering)), bodyOutput: body },
    after: { kind: 'compute', from: [items.arriving(returning)] },
    way: { kind: 'next', output: done },
  };
}

function callBehaviour(node: N8nNode, scope: Scope, reading: Reading): Behaviour {
  const args = {
    ...scope.arguments(passedBy(node)),
    items: { value: scope.input(), span: node.span },
  };
  const callee = reading.calleeOf(node);
  // A workflow with other triggers does more than this call can lead to, so the call is summed up.
  if (callee && callee !== reading && calledAt(callee) && callee.source.starts.length === 1) {
    return { action: { kind: 'workflow', workflow: callee.workflow, args } };
  }
  const action = stepCall(reading.model, { name: node.name, span: node.span }, args);
  reading.calls.push((origins) => describeCall(action.binding.tool, node, scope, reading, origins));
  return { action };
}

function appBehaviour(node: N8nNode, scope: Scope, reading: Reading): Behaviour {
  const store = storeUse(node, reading.source);
  const args = { ...scope.arguments(node.parameters), ...implicitArguments(node, scope, reading) };
  const action = stepCall(reading.model, { name: node.name, span: node.span, ...store }, args);
  const { tool } = action.binding;
  if (!store) {
    reading.effects.push((origins) => {
      setEntry(reading.model, tool, catalogueOf(node, scope, origins));
      if (!tool.catalogue) addUnknownType(node, reading);
    });
  }
  // A listing that comes back empty ends its branch, which is how many a loop is left.
  if (
    ['getAll', 'search'].includes(option(node, 'operation')) &&
    reading.source.wiring.mayShareLoop(node.name)
  ) {
    return { action, way: { kind: 'choose', outputs: ['0', ''], by: 'code' } };
  }
  // A node that is not known may send items to any of its outputs.
  const outputs = reading.source.wiring.outputs(node.name);
  const hasErrorOutput = node.data.get('onError')?.string === 'continueErrorOutput';
  const branches = !hasErrorOutput && outputs.some((output) => output !== '0');
  return branches ? { action, way: { kind: 'choose', outputs, by: 'code' } } : { action };
}

/** What a store takes from the incoming items, or through its document loader. */
function implicitArguments(node: N8nNode, scope: Scope, { source }: Reading): Arguments {
  const loaders = source.under(node, 'ai_document');
  if (loaders.length === 0) return {};
  const value = derived(scope.input(), ...loaders.map((loader) => scope.value(loader.parameters)));
  return { documents: { value, span: node.span } };
}
