// A hook is run on one tool's name, so that it folds to what it decides for that tool.
import { parameterValues } from '../../../code/evaluate/functions.js';
import { conditionOf, testEach } from '../../../code/logic.js';
import { literalValue, recordValue, slotFor, stringValue } from '../../../code/make.js';
import { booleanOf, isNothing, optionsOf, stringOf } from '../../../code/read.js';
import type { IsAnswer } from '../../../behaviour/answers.js';
import { isUnrecognised } from '../../../behaviour/effects.js';
import { argumentMeanings, toExpression } from '../../../code/expression.js';
import { pathOf, sourcesOf, type Roles } from '../../../code/flow.js';
import { gatesFrom, sharedGuards } from '../../kit/old-gates.js';
import { callsIn, type ExitEvent, type Summary } from '../../../code/trace.js';
import type {
  FunctionValue,
  ParameterValue,
  RecordValue,
  Slot,
  Value,
} from '../../../code/value.js';
import type { Agent } from '../../../model/agent.js';
import type { Gate } from '../../../model/contract.js';
import { derived, literal, type Expression } from '../../../model/expression.js';
import { propertiesOf } from '../../../model/schema.js';
import type { Located, Span } from '../../../model/span.js';
import type { Binding } from '../../../model/tool.js';
import { recursive } from '../../../util/memoize.js';
import { readingOf } from '../../kit/checks.js';
import { misspelt } from '../../kit/dispatch/misspelt.js';
import type { Kit } from '../../kit/kit.js';
import { approvalFrom } from '../../kit/lax-answers.js';
import { namedHook } from '../../kit/named-approvals.js';
import { isOpen } from './functions.js';

/** The call that a hook is asked about. */
interface Proposal {
  readonly name: Value;
  readonly args: Value;
  /** An object with these fields, whose others are the application's context. */
  readonly objectWith: (fields: Readonly<Record<string, Value>>) => Value;
}

/** How one kind of hook is called, and how it says no. */
export interface Protocol {
  /** For messages: `the before_tool_callback`. */
  readonly title: string;
  /** What the framework passes for a parameter. Nothing leaves it as context. */
  readonly argumentFor: (parameter: ParameterValue, proposal: Proposal) => Value | undefined;
  /** The condition under which a returned value lets the call go on. */
  readonly allows: (result: Value) => Value | boolean;
  /** Whether the call goes on after this is raised. By default it does not. */
  readonly ignores?: (raised: Value) => boolean;
  readonly asks?: IsAnswer;
}

export interface Hook {
  readonly protocol: Protocol;
  readonly slot: Slot;
}

function standIn(fn: FunctionValue, index: number): ParameterValue {
  return { kind: 'parameter', index, of: fn, span: fn.span, type: () => undefined };
}

const ARGUMENTS = -1;
const CONTEXT = -2;
const ROLES: Roles = ({ index }) => (index === ARGUMENTS ? 'arguments' : 'context');

/** A tool's arguments by name, so that a test of one that it lacks is decided. */
function argumentsOf({ tool }: Binding, whole: ParameterValue): Value {
  const { span } = whole;
  if (!tool.input || tool.input.partial) return whole;
  const names = [...propertiesOf(tool.input.json).keys()];
  return recordValue(
    span,
    names.map((name) => [name, slotFor({ kind: 'member', of: whole, name, span })]),
  );
}

function run(kit: Kit, fn: FunctionValue, protocol: Protocol, name: Value, args: Value): Summary {
  const objectWith = (fields: Readonly<Record<string, Value>>): RecordValue => {
    const record = recordValue(
      fn.span,
      Object.entries(fields).map(([key, value]) => [key, slotFor(value)]),
    );
    record.rest.push(slotFor(standIn(fn, CONTEXT)));
    return record;
  };
  const given = parameterValues(fn).map((parameter) =>
    protocol.argumentFor(parameter, { name, args, objectWith }),
  );
  return kit.code.summarise(fn, given);
}

/** The ways out of a hook, each with what must hold for it. */
export function exitsOf({ events }: Summary): ExitEvent[] {
  return events.flatMap((event) =>
    event.kind === 'return' || (event.kind === 'throw' && event.moment.attempts.length === 0)
      ? [event]
      : [],
  );
}

function passOf(exit: ExitEvent, { allows, ignores }: Protocol): Value {
  const asValue = (test: Value | boolean): Value =>
    typeof test === 'boolean' ? literalValue(test, exit.span) : test;
  if (exit.kind === 'throw') return asValue(ignores?.(exit.value) ?? false);
  return testEach(exit.value, (option) => asValue(allows(option)));
}

/** A yes or no that comes straight from a call that is not followed may be a person's. */
function isUnseenVerdict(test: Value, inner: (part: Value) => boolean): boolean {
  if (test.kind !== 'operation') {
    const { root } = pathOf(test);
    return root.kind === 'call' && isUnrecognised(root);
  }
  const isConstant = (value: Value): boolean =>
    value.kind === 'literal' || stringOf(value) !== undefined;
  const isVerdict =
    ['not', '&&', '||'].includes(test.operator) ||
    (test.operator === '==' && test.operands.some(isConstant));
  return isVerdict && test.operands.some(inner);
}

export function unreadGate(kit: Kit, span: Span, title: string): Gate {
  const { reason } = kit.gap(span, `${title} decides by code that cannot be read`);
  return { kind: 'unread', reason, span, claimed: false };
}

/** What a hook does when it is asked about one tool. Nothing, if it cannot be read. */
export function consult(
  kit: Kit,
  { protocol, slot }: Hook,
  binding: Binding,
  name = binding.name,
): Summary | undefined {
  const fn = kit.code.functionOf(slot.value);
  return (
    fn &&
    run(kit, fn, protocol, stringValue(name, fn.span), argumentsOf(binding, standIn(fn, ARGUMENTS)))
  );
}

/** The gates that a hook puts before one tool. */
export function gatesOfHook(kit: Kit, hook: Hook, binding: Binding, name = binding.name): Gate[] {
  const {
    protocol,
    slot: { span, value },
  } = hook;
  if (isNothing(value)) return [];
  const summary = consult(kit, hook, binding, name);
  if (!summary) return [unreadGate(kit, span, protocol.title)];
  const exits = exitsOf(summary).map((exit) => ({ exit, pass: passOf(exit, protocol) }));
  if (exits.every(({ pass }) => booleanOf(pass) === true)) return [];
  const onward = exits
    .filter(({ pass }) => booleanOf(pass) !== false)
    .map(({ exit, pass }) => ({
      ...exit,
      moment: {
        ...exit.moment,
        guards: [...exit.moment.guards, ...(booleanOf(pass) ? [] : [pass])],
      },
    }));
  // A hook that is only sometimes given proves nothing.
  const check: Gate = { kind: 'other', description: protocol.title, span, claimed: false };
  if (optionsOf(value).length > 1 || hook.slot.only)
    return [namedHook(kit, summary, onward, ROLES) ?? check];
  if (onward.length === 0)
    return [{ kind: 'condition', condition: literal(false), span, claimed: false }];
  const reading = readingOf(kit, ROLES, protocol.asks);
  const question = callsIn(summary).find(reading.isAnswer);
  const approval = approvalFrom(question, onward, reading, kit);
  const gates = gatesFrom(sharedGuards(onward), reading);
  const firm = gates.filter(({ kind }) => kind !== 'other');
  if (approval) return [approval, ...firm];
  if (!question && onward.some(({ moment }) => moment.guards.some(recursive(isUnseenVerdict))))
    return [unreadGate(kit, span, protocol.title)];
  if (firm.length > 0) return firm;
  const named = question ? undefined : namedHook(kit, summary, onward, ROLES);
  if (named) return [named];
  // What it tests shows which sentence of a prompt it enforces.
  const tested = gates.flatMap((gate) => (gate.kind === 'other' ? gate.description : []));
  const [first] = tested;
  return [first === undefined ? check : { ...check, description: `${first} in ${protocol.title}` }];
}

/** The names that a hook compares the tool's name with. */
export function namesTestedBy(kit: Kit, { protocol, slot }: Hook): Located<string>[] {
  const fn = kit.code.functionOf(slot.value);
  if (!fn) return [];
  const name = standIn(fn, CONTEXT);
  const exits = exitsOf(run(kit, fn, protocol, name, standIn(fn, ARGUMENTS)));
  const tests = new Set(
    exits
      .flatMap(({ moment, value }) => [...moment.guards, value])
      .flatMap((test) => sourcesOf(test)),
  );
  return [...tests]
    .flatMap((test) =>
      test.kind === 'operation' &&
      ['==', 'in'].includes(test.operator) &&
      test.operands.includes(name)
        ? test.operands
        : [],
    )
    .flatMap((operand) =>
      operand.kind === 'list' ? operand.items.map(({ value }) => value) : [operand],
    )
    .flatMap((operand) => {
      const value = stringOf(operand);
      return value === undefined ? [] : [{ value, span: operand.span }];
    });
}

/** Reports the names that match no tool of the agents, and are a slip for one that is left open. */
export function reportMisspelt(
  kit: Kit,
  title: string,
  names: readonly Located<string>[],
  agents: readonly Agent[],
): void {
  const bindings = agents.flatMap(({ tools }) => tools);
  const known = new Set([...bindings, ...kit.model.tools].map(({ name }) => name));
  const named = new Set(names.map(({ value }) => value));
  const open = bindings
    .filter((binding) => isOpen(binding) && !named.has(binding.name))
    .map(({ name }) => name);
  for (const name of names.filter(({ value }) => !known.has(value)))
    kit.model.traps.push(...misspelt(title, name, open));
}

/** When a predicate holds of a call of one tool: always, never, or under a condition on its arguments. */
export function whenHookHolds(kit: Kit, hook: Hook, binding: Binding): Expression | boolean {
  const summary = consult(kit, hook, binding);
  if (!summary) return derived();
  const test = conditionOf(summary.result, 'python');
  return booleanOf(test) ?? toExpression(test, argumentMeanings(ROLES));
}
