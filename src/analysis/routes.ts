// Questions about a workflow's paths that depend on its conditions.
import type { Reference } from '../model/expression.js';
import type { Witness } from '../model/obligation.js';
import type { Workflow, WorkflowNode } from '../model/workflow.js';
import type { UnroutedValue } from './analysis.js';
import type { ExploredRun } from './explored-run.js';
import { reaching } from './goals.js';
import { conjunction, fits, negation, subtermsOf, TRUE, type Term } from './logic/terms.js';
import type { Check } from './search/goal.js';
import { search } from './search/search.js';
import { Slice } from './search/slice.js';
import type { NodeCopy } from './system/builder.js';
import { PRODUCED, type Edge } from './system/graph.js';

/** Past this many, following them all at once is not worth what it would show. */
const MAX_FLAGS_FOLLOWED = 32;

function onEntering({ entered }: NodeCopy, condition: Term): [Edge, Check][] {
  return entered.filter(({ serial }) => !serial).map((edge) => [edge, { condition }]);
}

/** The nodes that a run can enter, given what its input and state can be. Nothing if that is too much to follow. */
export function enteredNodes({ system, budget }: ExploredRun): WorkflowNode[] | undefined {
  const inputs = new Set(system.copies.map(({ names }) => names.input));
  const variables = new Set(
    [...system.data.tests.keys()].filter(
      ({ holder }) => holder === system.state || inputs.has(holder),
    ),
  );
  if (variables.size === 0 || variables.size > MAX_FLAGS_FOLLOWED) return undefined;
  const goals = system.copies.map((copy) => ({
    ...reaching('', onEntering(copy, TRUE)),
    node: copy.node,
  }));
  const slice = new Slice(system, goals, {
    variables,
    values: new Set(),
    barriers: new Set(),
    entity: false,
  });
  const { hits, complete } = search(slice, budget, { mode: 'exact', frugal: true });
  if (!complete || slice.blindSpot) return undefined;
  return goals.filter((goal) => hits.has(goal)).map(({ node }) => node);
}

/** A router is not at fault for a missing value, or one of another type than it compares with. */
function wellTyped(conditions: readonly Term[]): Term[] {
  return conditions.flatMap(subtermsOf).flatMap((term) => {
    if (term.kind !== 'binary' || !['==', '<', '<='].includes(term.operator)) return [];
    const compared = term.operands.find((operand) => operand.kind === 'constant');
    const type = compared ? typeof compared.value : term.operator === '==' ? undefined : 'number';
    return type && ['string', 'number', 'boolean'].includes(type)
      ? term.variables.map((variable) => fits(variable, [{ type }]))
      : [];
  });
}

export function unroutedValues(explored: ExploredRun): UnroutedValue[] {
  const questions = explored.system.copies.flatMap(({ workflow, node, unrouted }) => {
    if (!unrouted || !workflow.needsExits) return [];
    const unmatched = conjunction(unrouted.conditions.map(negation));
    // The state starts empty, so a missing field of it is a value like any other.
    const typed = wellTyped(unrouted.conditions).filter(({ variables }) =>
      variables.every(({ holder }) => holder !== explored.system.state),
    );
    const condition = conjunction([unmatched, ...typed]);
    return [
      { workflow, node, condition, goal: reaching('routes', [[unrouted.edge, { condition }]]) },
    ];
  });
  return explored.ask(questions).flatMap(({ workflow, node, condition, answer }) => {
    if (answer.verdict !== 'violated') return [];
    const values = condition.variables.map(({ path }, index) => ({
      name: path.join('.'),
      value: answer.values[index],
    }));
    return [{ workflow, node, values, witness: answer.witness }];
  });
}

export function readsUnset(
  runs: readonly ExploredRun[],
  workflow: Workflow,
  node: WorkflowNode,
  { root, path }: Reference,
): Witness | undefined {
  for (const explored of runs.filter(({ run }) => run.workflows.includes(workflow))) {
    const checks = explored.system.copies
      .filter((copy) => copy.node === node)
      .flatMap((copy) => {
        const [id = '', ...fields] = path;
        const produced =
          root === 'node'
            ? copy.names.node(id).at([...fields, PRODUCED])
            : explored.system.state.at([...path, PRODUCED]);
        return onEntering(copy, negation(produced));
      });
    const [asked] = explored.ask([{ goal: reaching('', checks) }]);
    if (asked?.answer.verdict === 'violated') return asked.answer.witness;
  }
  return undefined;
}
