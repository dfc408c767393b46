// ADK fills `{key}` in an instruction from the session's state, and fails the run if the key is not there.
import { methodOf, receiverOf } from '../../../code/origin.js';
import { presentOptionsOf, stringOf } from '../../../code/read.js';
import { pathOf } from '../../../code/flow.js';
import type { Event, Summary } from '../../../code/trace.js';
import type { CallValue, Value } from '../../../code/value.js';
import type { Template } from '../../../model/prompt.js';
import { spanKey, type Span } from '../../../model/span.js';
import type { Kit } from '../../kit/kit.js';
import { option, optionSlot } from '../../kit/options.js';
import { addPrompts } from '../../kit/prompts.js';
import { callbacksOf } from './callbacks.js';
import { adkClassOf } from './dialect.js';
import { lineageOf, treeOf, type Unit } from './units.js';

/** A key that is not known is absent. */
interface Write {
  readonly key?: string;
  readonly span: Span;
}

const LATER_CALLBACKS = ['before_model', 'after_model', 'before_tool', 'after_tool', 'after_agent'];

function keysOf(values: Value | undefined, span: Span): Write[] {
  return presentOptionsOf(values).flatMap((value): Write[] =>
    value.kind === 'record'
      ? [
          ...[...value.fields.keys()].map((key) => ({ key, span })),
          ...value.rest.map(() => ({ span })),
        ]
      : [{ span }],
  );
}

/** `context.state`, or a parameter that stands for it. */
function isState(value: Value | undefined): boolean {
  if (value?.kind === 'parameter') return value.name?.endsWith('state') === true;
  return value?.kind === 'member' && (value.name === 'state' || value.name === 'state_delta');
}

function writesOfCall(call: CallValue): Write[] {
  const { span, args, keywords } = call;
  const method = methodOf(call) ?? '';
  if (isState(receiverOf(call))) {
    if (method === 'setdefault') return [{ key: stringOf(args[0]?.value), span }];
    return method === 'update'
      ? [args[0]?.value, keywords].flatMap((given) => keysOf(given, span))
      : [];
  }
  const takesState =
    method.includes('create_session') || ['Event', 'Session'].includes(adkClassOf(call) ?? '');
  return keysOf(option(call, 'state_delta', ...(takesState ? ['state'] : [])), span);
}

function writesOfEvent(event: Event): Write[] {
  if (event.kind === 'call') return writesOfCall(event.call);
  if (event.kind !== 'write' || event.target.kind !== 'member' || !isState(event.target.of))
    return [];
  return [{ key: event.target.name, span: event.span }];
}

function summariesOf(kit: Kit, values: readonly Value[]): Summary[] {
  return values
    .flatMap((value) => kit.code.functionOf(value) ?? [])
    .map((fn) => kit.code.summarise(fn));
}

function callbackSummaries(kit: Kit, { source }: Unit, moments: readonly string[]): Summary[] {
  return summariesOf(
    kit,
    moments.flatMap((moment) =>
      callbacksOf(source, `${moment}_callback`).map(({ value }) => value),
    ),
  );
}

/** What the code that belongs to a unit does: its tools, its callbacks and its own way of running. */
export function eventsOf(kit: Kit, unit: Unit): Event[] {
  return [
    ...unit.agent.tools.flatMap(({ tool }) => kit.implementations.get(tool)?.summary ?? []),
    ...callbackSummaries(kit, unit, ['before_agent', ...LATER_CALLBACKS]),
    ...(unit.kind === 'custom'
      ? summariesOf(kit, [kit.code.member(unit.source, '_run_async_impl')])
      : []),
  ].flatMap(({ events }) => events);
}

/** Whether anything in the unit can end the loop around it. */
export function mayEscalate(kit: Kit, unit: Unit): boolean {
  const escalates = (event: Event): boolean =>
    event.kind === 'call'
      ? option(event.call, 'escalate') !== undefined
      : event.kind === 'write' && pathOf(event.target).path.at(-1) === 'escalate';
  return [...treeOf(unit)].some(
    (member) =>
      member.agent.gaps.tools.length + member.unreadChildren.length > 0 ||
      member.agent.tools.some(({ name }) => name === 'exit_loop') ||
      eventsOf(kit, member).some(escalates),
  );
}

/** Which keys of the state may be there when each agent reads its instruction. */
export class StateKeys {
  private readonly byUnit = new Map<Unit, Write[]>();
  /** By the application itself, as when it creates the session. */
  private readonly outside: Write[];
  private readonly trees: Set<Unit>[];

  /** `ordered` are the units whose `output_key` a workflow assigns, so that the order of its steps decides. */
  constructor(
    private readonly kit: Kit,
    units: readonly Unit[],
    ordered: ReadonlySet<Unit>,
  ) {
    for (const unit of units) {
      const output = ordered.has(unit) ? undefined : option(unit.source, 'output_key');
      const writes = eventsOf(kit, unit).flatMap(writesOfEvent);
      this.byUnit.set(
        unit,
        output ? [...writes, { key: stringOf(output), span: output.span }] : writes,
      );
    }
    const owned = new Set([...this.byUnit.values()].flat().map(({ span }) => spanKey(span)));
    this.outside = kit.code.runs
      .flatMap(({ events }) => events.flatMap(writesOfEvent))
      .filter(({ span }) => !owned.has(spanKey(span)));
    const inner = new Set(
      units.flatMap(({ children, used }) => [...children.map(({ unit }) => unit), ...used]),
    );
    this.trees = units.filter((unit) => !inner.has(unit)).map(treeOf);
  }

  templateFor(unit: Unit): Template {
    const trees = this.trees.filter((tree) => tree.has(unit));
    const near = new Set(trees.flatMap((tree) => [...tree]));
    const isFirst = trees.every(([root]) => root === unit);
    // The first agent reads its instruction before any tool or other agent has run.
    const before = isFirst
      ? callbackSummaries(this.kit, unit, ['before_agent']).flatMap(({ events }) =>
          events.flatMap(writesOfEvent),
        )
      : [...near].flatMap((member) => this.byUnit.get(member) ?? []);
    // Another tree of agents may have run in the same session.
    const elsewhere = [...this.byUnit].flatMap(([other, writes]) =>
      near.has(other) ? [] : writes,
    );
    const keys = [...this.outside, ...before, ...elsewhere.filter(({ key }) => key)].map(
      ({ key }) => key,
    );
    const known = keys.filter((key) => key !== undefined);
    const isOpen = known.length < keys.length || (!isFirst && [...near].some(hidesWrites));
    return { syntax: 'state', supplied: isOpen ? undefined : [...new Set(known)] };
  }
}

function hidesWrites({ unreadChildren }: Unit): boolean {
  return unreadChildren.length > 0;
}

/** Only a string is filled from the state. What a function returns reaches the model as it is. */
export function readPrompts(kit: Kit, keys: StateKeys, unit: Unit): void {
  const root = lineageOf(unit).at(-1) ?? unit;
  const fixed = optionSlot(unit.source, 'static_instruction');
  if (fixed?.value.kind === 'string') addPrompts(kit, unit.agent, fixed.value);
  for (const slot of [
    optionSlot(root.source, 'global_instruction'),
    optionSlot(unit.source, 'instruction'),
  ]) {
    for (const given of presentOptionsOf(slot?.value)) {
      for (const value of presentOptionsOf(kit.code.resultOf(given))) {
        const injected =
          value.kind === 'call' && methodOf(value) === 'inject_session_state'
            ? value.args[0]?.value
            : undefined;
        const template = injected || given.kind !== 'function' ? keys.templateFor(unit) : undefined;
        addPrompts(kit, unit.agent, injected ?? value, { template, span: slot?.span });
      }
    }
  }
}
