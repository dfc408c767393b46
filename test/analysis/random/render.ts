import { createBinding } from '../../../src/model/tool.js';
import { loadModel } from '../../support/project.js';
import { objectOf } from '../support.js';
import type { RandomSystem } from './generate.js';

const AMOUNT = { type: 'integer', minimum: 1, maximum: 2 };
const LARGE = '$args.amount > 1';

function conditionOf({ of, is, node }) {
  return {
    input: `$input.flag == ${is}`,
    state: `$state.flag == ${is}`,
    amount: '$input.n <= 1',
    same: '$input.a == $input.b',
    result: `$${node}.yes == true`,
    pending: 'true',
  }[of];
}

function exitOf({ next, choose, when, then, otherwise, parallel, join }) {
  if (when)
    return {
      route: [{ when: conditionOf(when), to: then }, ...(otherwise ? [{ to: otherwise }] : [])],
    };
  return parallel ? { parallel, join } : { next, choose };
}

export function policyOf(system: RandomSystem) {
  const written = (fact) => (system.keyedFacts.includes(fact) ? `${fact}(id)` : fact);
  const mapValues = (record, change) =>
    Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
  const nodeOf = ({ exit, propose, dispatch, ...action }) => ({
    ...(propose || dispatch ? {} : action),
    ...exitOf(exit),
  });
  return {
    version: 1,
    tools: mapValues(system.tools, (tool) => ({
      description: 'A tool.',
      effect: 'write',
      input: objectOf({ id: { type: 'string' }, amount: AMOUNT }),
      output: objectOf({ yes: { type: 'boolean' } }),
      requires: tool.requires
        .filter((fact) => !tool.consumes.includes(fact))
        .map((fact) => (tool.conditional ? { fact: written(fact), when: LARGE } : written(fact))),
      consumes: tool.consumes.map(written),
      establishes: tool.establishes.map(({ fact, ifYes, expiresAfter }) => ({
        fact: written(fact),
        expiresAfter,
        when: ifYes ? '$result.yes == true' : undefined,
      })),
      invalidates: tool.invalidates.map(written),
      gatedOn: tool.gatedOn.map(written),
      checks: tool.checks.map(written),
      needsApproval: tool.needsApproval === 'large' ? LARGE : tool.needsApproval,
    })),
    agents: mapValues(system.agents, (agent) => ({ ...agent, prompt: 'Help.' })),
    workflows: mapValues(system.workflows, ({ start, nodes, conversation }) => ({
      input: objectOf({
        a: { type: 'string' },
        b: { type: 'string' },
        flag: { type: 'boolean' },
        n: AMOUNT,
      }),
      start,
      conversation,
      nodes: mapValues(nodes, nodeOf),
    })),
    invariants: [system.invariant],
    events: Object.fromEntries(
      system.events.map((fact) => [fact, { role: 'user', matches: 'yes' }]),
    ),
  };
}

/** Loads the policy, then adds the steps that only framework loaders can express. */
export async function modelOf(system: RandomSystem) {
  const model = await loadModel({ 'antecede.json': JSON.stringify(policyOf(system)) });
  for (const workflow of model.workflows) {
    for (const node of workflow.nodes) {
      const { propose, dispatch, exit } = system.workflows[workflow.name].nodes[node.id];
      const bindingOf = (name) => {
        const tool = model.tools.find((each) => each.name === name);
        return createBinding(tool, { contract: tool.contract, impact: tool.impact });
      };
      if (propose)
        node.action = { kind: 'propose', agent: model.agents.find(({ name }) => name === propose) };
      if (dispatch) node.action = { kind: 'dispatch', tools: dispatch.map(bindingOf) };
      if (exit.parallel) node.exit.join.needs = exit.needs;
      if (exit.when?.of === 'pending')
        node.exit.routes[0].when = {
          kind: 'pending',
          which: exit.when.which,
          tools: [exit.when.tool],
        };
    }
  }
  return model;
}
