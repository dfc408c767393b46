// The steps of a function in a `Workflow`, or of a custom agent's `_run_async_impl`.
import { keyOf, literalValue, slotFor } from '../../../code/make.js';
import { methodOf, receiverOf } from '../../../code/origin.js';
import { booleanOf, numberOf, optionsOf } from '../../../code/read.js';
import { pathOf } from '../../../code/flow.js';
import type { Event } from '../../../code/trace.js';
import type { CallValue, FunctionValue, Value } from '../../../code/value.js';
import { literal, reference, type Expression } from '../../../model/expression.js';
import type { Action } from '../../../model/workflow.js';
import type { Kit } from '../../kit/kit.js';
import { option, optionSlot } from '../../kit/options.js';
import type { StepBuilder } from '../../kit/steps/builder.js';
import { markReruns, type Pause } from '../../kit/steps/pauses.js';
import { lenientReference, untidied } from '../../kit/steps/results.js';
import { assignState } from '../../kit/steps/updates.js';
import { Walk } from '../../kit/steps/walk.js';
import { isContextParameter } from '../../kit/tools.js';
import type { Ways } from '../../shared/python/graph.js';
import {
  addPause,
  bodyReader,
  inputFrom,
  keepResult,
  resultField,
} from '../../shared/python/node-bodies.js';
import { adkClassOf } from './dialect.js';

export const DEFAULT_ROUTE = '__DEFAULT__';
const DEFAULT_ATTEMPTS = 5;

/** What a node's function needs to know of the graph around it. */
export interface Surroundings {
  readonly pauses: Pause[];
  /** The nodes whose output it may be given. */
  readonly sources: readonly string[];
  /** The step that runs an agent or workflow, if the value is one. */
  readonly run: (value: Value | undefined) => Action | undefined;
}

/** `True` and `1` are routes too. */
export function routeName(value: Value): string | undefined {
  return keyOf(value);
}

/** Any parameter but the context and `node_input` is filled from the state by its name. */
function statePathOf(value: Value): string[] | undefined {
  const { root, path } = pathOf(value);
  if (root.kind !== 'parameter' || root.name === undefined || root.name === 'node_input')
    return undefined;
  if (!isContextParameter(root.name, root.type()) && root.name !== 'ctx')
    return [root.name, ...path];
  return path.includes('state') ? path.slice(path.indexOf('state') + 1) : undefined;
}

function routeSetBy(event: Event): Value | undefined {
  if (event.kind === 'write')
    return pathOf(event.target).path.at(-1) === 'route' && !statePathOf(event.target)
      ? event.value
      : undefined;
  return event.kind === 'call' && /^Event(Actions)?$/.test(adkClassOf(event.call) ?? '')
    ? option(event.call, 'route')
    : undefined;
}

export class FunctionNode {
  private readonly walk: Walk;
  private readonly routeField: string;
  private pause?: Pause;

  /** `settings` is the `node(...)` or `FunctionNode(...)` around the function. */
  constructor(
    private readonly kit: Kit,
    private readonly steps: StepBuilder,
    private readonly around: Surroundings,
    private readonly settings?: Value,
  ) {
    this.routeField = resultField(`${steps.owner.id} route`);
    const common = bodyReader(kit, {
      statePathOf,
      meanings: (value) => this.meaningOf(value),
      actionOf: (call) => this.actionOf(call),
      pauses: around.pauses,
    });
    this.walk = new Walk(steps, {
      meanings: common.meanings,
      gap: (span, reason) => common.gap(span, reason),
      call: (call, walk) => {
        this.noteRoute(routeSetBy({ kind: 'call', call, span: call.span, moment: call.moment }));
        if (adkClassOf(call) === 'RequestInput') this.requestInput(call);
        else if (/^Event(Actions)?$/.test(adkClassOf(call) ?? '')) this.emit(call);
        else common.call(call, walk);
      },
      write: (event, walk) => {
        this.noteRoute(routeSetBy(event));
        common.write(event, walk);
      },
    });
  }

  write(fn: FunctionValue, ways?: Ways): void {
    const { steps, walk } = this;
    const summary = this.kit.code.summarise(fn);
    const routes = summary.events.flatMap((event) => optionsOf(routeSetBy(event)));
    if (routes.length > 0) this.noteRoute(literalValue(null, fn.span));
    walk.run(summary, (result) => {
      if (adkClassOf(result) === undefined) keepResult(walk, result);
    });
    this.markRepeats();
    if (ways && steps.isLive) this.leave(ways, routes);
  }

  private leave(ways: Ways, routes: readonly Value[]): void {
    const given = routes.map(routeName);
    const labels = ways.labels.filter((label) => label !== DEFAULT_ROUTE);
    const unused = given.includes(undefined)
      ? []
      : labels.filter((label) => !given.includes(label));
    for (const route of routes) ways.reportSlip(route, unused);
    const route = { ...reference('state', this.routeField), optional: true };
    ways.takeBy(
      route,
      this.steps.owner.span,
      labels.filter((label) => !unused.includes(label)),
      DEFAULT_ROUTE,
    );
  }

  private noteRoute(route: Value | undefined): void {
    if (!route) return;
    const asLabel = (_: string, value: Expression): Expression =>
      value.kind === 'literal' && typeof value.value !== 'object'
        ? literal(String(value.value))
        : value;
    assignState(this.walk, [[this.routeField, slotFor(route)]], route.span, asLabel);
  }

  private emit(event: CallValue): void {
    const state = option(event, 'state', 'state_delta');
    const output = option(event, 'output');
    if (state?.kind === 'record') assignState(this.walk, state.fields, event.span);
    if (output) keepResult(this.walk, output);
  }

  private actionOf(call: CallValue): Action | undefined {
    const method = methodOf(call);
    if (method === 'run_async' || method === 'run_live') return this.around.run(receiverOf(call));
    const target = method === 'run_node' ? call.args[0]?.value : undefined;
    return (
      target &&
      (this.around.run(target) ?? {
        kind: 'unread',
        gap: this.kit.gap(call.span, 'a node that `run_node` starts is not followed'),
      })
    );
  }

  /** The person's answer becomes the node's output. A node that has already looked for an answer stops here to wait. */
  private requestInput(call: CallValue): void {
    if (this.pause) this.steps.goTo({ to: this.pause.node.id, span: call.span });
    else {
      this.pause = addPause(this.walk, this.around.pauses, call);
      keepResult(this.walk, call);
    }
  }

  private meaningOf(value: Value): Expression | undefined {
    const isPresenceTest = value.kind === 'operation' && value.operator === 'in';
    const { root, path } = pathOf(untidied(isPresenceTest ? (value.operands[1] ?? value) : value));
    if (root.kind !== 'parameter') return undefined;
    if (root.name === 'node_input')
      return isPresenceTest ? undefined : inputFrom(this.around.sources, path, value);
    if (path[0] !== 'resume_inputs') return undefined;
    // A node that runs again on resuming has had its answer by the time that it first reads one.
    this.pause ??= addPause(this.walk, this.around.pauses, value);
    return path.length < 2
      ? literal(true)
      : lenientReference('node', [this.pause.node.id, ...path.slice(2)], value);
  }

  private markRepeats(): void {
    const { nodes } = this.steps;
    if (this.pause && booleanOf(option(this.settings, 'rerun_on_resume')))
      markReruns(nodes, this.pause, this.walk.repeats);
    const retry = optionSlot(this.settings, 'retry_config');
    if (!retry || adkClassOf(retry.value) !== 'RetryConfig') return;
    const value = (numberOf(option(retry.value, 'max_attempts')) ?? DEFAULT_ATTEMPTS) - 1;
    for (const node of nodes)
      if (node.action.kind === 'tool') node.retry = { value, span: retry.span };
  }
}
