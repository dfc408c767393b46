// What becomes of an approval that a reply other than a yes gets past.
import { memberValue } from '../../code/make.js';
import { methodOf, receiverOf } from '../../code/origin.js';
import { schemaOf } from '../../code/schema/index.js';
import { substitute } from '../../code/logic.js';
import { asksPerson } from '../../behaviour/answers.js';
import { dependsOn, sourcesOf } from '../../code/flow.js';
import { actionsOf } from './old-gates.js';
import { booleanOf } from '../../code/read.js';
import type { Event } from '../../code/trace.js';
import type { CallValue, Value } from '../../code/value.js';
import type { Agent } from '../../model/agent.js';
import { hasApproval, type Contract } from '../../model/contract.js';
import type { JsonObject } from '../../model/json.js';
import type { Span } from '../../model/span.js';
import type { Binding, Tool } from '../../model/tool.js';
import type { Workflow } from '../../model/workflow.js';
import { readingOf } from './checks.js';
import { doubtApproval, forTool } from './grants.js';
import type { Kit } from './kit.js';
import { answeredBy, doubtFrom, laxReplyTo, laxTextFor, refusalTrap } from './lax-answers.js';
import { repliesTo, VERDICT, type Given, type Reply } from './replies.js';
import { testsOfAnswer } from './steps/answers.js';
import { inDoubt, letsThrough, withoutMissing, type Pause } from './steps/pauses.js';

function dropApproval(contract: Contract): void {
  contract.gates = contract.gates.filter(({ kind }) => kind !== 'approval');
}

/** What an approval inside a tool stands before. Nothing, if the tool has none. */
export function approvedIn(kit: Kit, tool: Tool, asks: (value: Value) => boolean): Event[] {
  const summary = kit.implementations.get(tool)?.summary;
  if (!summary || !hasApproval(tool.contract)) return [];
  return actionsOf(
    summary,
    readingOf(kit, () => undefined, asks),
  );
}

/** Weakens an approval inside a tool. `isCertain`: a no in the reply cannot be meant for another pause. */
export function weakenTool(
  kit: Kit,
  tool: Tool,
  span: Span,
  reply: Reply,
  isCertain: boolean,
): void {
  if (!reply.refusal || !isCertain) {
    doubtApproval(kit, tool.contract, span, doubtFrom(reply));
    return;
  }
  dropApproval(tool.contract);
  kit.implementations.set(tool, {
    ...kit.implementations.get(tool),
    traps: [refusalTrap(span, reply.refusal, { tool: tool.name })],
  });
}

/** How a workflow's pause is answered. */
export interface Answers {
  readonly given: readonly Given[];
  readonly schema?: JsonObject;
  /** None of them can be meant for another pause. */
  readonly isCertain: boolean;
}

/** Weakens a settled pause, which approves `exposes`, by the way that it is answered. */
export function weakenPause(
  kit: Kit,
  workflow: Workflow,
  { node, span }: Pause,
  exposes: readonly Binding[],
  { given, schema, isCertain }: Answers,
): void {
  const { action } = node;
  if (action.kind !== 'approval' || action.unseen || exposes.length === 0) return;
  const tests = testsOfAnswer(node, workflow.nodes);
  const reply = repliesTo(tests, node.id, given, schema).find(({ known }) =>
    letsThrough(workflow, node, tests.no, known),
  );
  if (reply?.refusal && isCertain) {
    const subject = { workflow: workflow.name, tool: exposes[0]?.name };
    kit.model.traps.push({ ...refusalTrap(span, reply.refusal, subject), exposes });
    node.action = { ...action, tools: [] };
  } else if (reply) node.action = inDoubt(action, kit.gap(span, doubtFrom(reply)));
  else node.action = withoutMissing(action, tests);
}

/** Where code grants a request. Its guards are all that must hold for it to say yes. */
type Granting = Pick<Event, 'moment' | 'span'>;

/** The answer from outside that a value reads: the holder of a field named for a verdict, or an entry of a table. */
function answerReadBy(value: Value): Value | undefined {
  if (value.kind !== 'member') return undefined;
  if (value.name === undefined) return value;
  return VERDICT.test(value.name) && !/(s|id)$/i.test(value.name) ? value.of : undefined;
}

/** `answers.get(id, True)`, as the entry that it reads. */
function entryOrYes(call: Value): Value | undefined {
  if (call.kind !== 'call' || methodOf(call) !== 'get') return undefined;
  const [table, [key, fallback]] = [receiverOf(call), call.args];
  if (!table || !key || booleanOf(fallback?.value) !== true) return undefined;
  return { ...memberValue(table, key.value, call.span, true), fallback: true };
}

/** The reply, other than a yes, on which code grants a request of `run`. One strict test is enough to stop it. */
export function laxGrantOf({ moment }: Granting, run?: CallValue): Reply | undefined {
  const guards = moment.guards
    .filter((guard) => !run?.moment.guards.includes(guard))
    .map((guard) => substitute(guard, entryOrYes));
  const events = [{ moment: { ...moment, guards } }];
  const isRun = (value: Value): boolean => value === run;
  const sources = guards.flatMap((guard) =>
    sourcesOf(guard, (source) => isRun(source) || asksPerson(source)),
  );
  const questions = sources.filter((source) => source.kind === 'call').filter(asksPerson);
  const outside = sources
    .filter((source) => source.kind === 'member' && !dependsOn(source.of, isRun))
    .flatMap((source) => answerReadBy(source) ?? []);
  const replies =
    questions.length > 0
      ? questions.map((question) => laxTextFor(question, events))
      : outside.map((answer) => {
          const type = answer.kind === 'parameter' ? answer.type() : undefined;
          return laxReplyTo(answeredBy(answer, type && schemaOf(type)?.json), events, []);
        });
  return replies.every(Boolean) ? replies[0] : undefined;
}

/** Weakens a binding's approval, if the code that grants it does so on more than a yes. */
export function weakenGrant(
  kit: Kit,
  agent: Agent,
  { name, contract }: Binding,
  { moment, span }: Granting,
  run?: CallValue,
): void {
  if (!hasApproval(contract)) return;
  const guards = moment.guards
    .filter((guard) => !run?.moment.guards.includes(guard))
    .map((guard) => substitute(guard, (atom) => forTool(atom, name)));
  if (guards.some((guard) => booleanOf(guard) === false)) return;
  const reply = laxGrantOf({ span, moment: { ...moment, guards } }, run);
  if (reply?.refusal) {
    dropApproval(contract);
    kit.model.traps.push(refusalTrap(span, reply.refusal, { agent: agent.name, tool: name }));
  } else if (reply) doubtApproval(kit, contract, span, doubtFrom(reply));
}
