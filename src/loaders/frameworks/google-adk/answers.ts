// A client answers a confirmation or a `RequestInput` with a `FunctionResponse` of a fixed name.
import type { Grant } from '../../../behaviour/resumers.js';
import { dependsOn } from '../../../code/flow.js';
import { conjunction, testEach } from '../../../code/logic.js';
import { recordValue } from '../../../code/make.js';
import { methodOf, receiverOf } from '../../../code/origin.js';
import { fieldOf, stringOf } from '../../../code/read.js';
import { schemaOf } from '../../../code/schema/index.js';
import { callsIn, type Summary } from '../../../code/trace.js';
import type { CallValue, Value } from '../../../code/value.js';
import { hasApproval } from '../../../model/contract.js';
import { spanKey } from '../../../model/span.js';
import type { Binding } from '../../../model/tool.js';
import type { Kit } from '../../kit/kit.js';
import type { Answers } from '../../kit/steps/lax-pauses.js';
import { option } from '../../kit/options.js';
import type { Given } from '../../kit/replies.js';
import { callEventsIn, makersOf, repliesIn, verdictOf, type Resume } from '../../kit/resumers.js';
import type { Pause } from '../../kit/steps/pauses.js';
import { adkClassOf } from './dialect.js';
import { requestsConfirmation } from './tools.js';

function isResponseTo(request: string, call: CallValue): boolean {
  return (
    /^(FunctionResponse|from_function_response)$/.test(methodOf(call) ?? '') &&
    stringOf(option(call, 'name')) === request
  );
}

function inputsGiven({ code }: Kit): Given[] {
  return code.calls.flatMap((call) => {
    const response = isResponseTo('adk_request_input', call) && option(call, 'response');
    return response ? { answer: fieldOf(response, 'result') ?? response, moment: call.moment } : [];
  });
}

export function answersTo(kit: Kit, { span }: Pause): Answers {
  const requests = kit.code.calls.filter((call) => adkClassOf(call) === 'RequestInput');
  const places = new Set(requests.map((call) => spanKey(call.span)));
  const own = requests.find((call) => places.size === 1 || spanKey(call.span) === spanKey(span));
  const schema = option(own, 'response_schema');
  return {
    given: inputsGiven(kit),
    schema: schema && schemaOf(schema)?.json,
    isCertain: places.size === 1,
  };
}

const CONFIRMATION = 'adk_request_confirmation';

function confirmationsIn(summary: Summary): Resume[] {
  return callEventsIn(summary, (call) => isResponseTo(CONFIRMATION, call)).flatMap((event) => {
    const answer = option(event.call, 'response');
    return answer ? { event, answer } : [];
  });
}

/** A response may hold the fields of a `ToolConfirmation`, or one that is dumped. */
function partOf(response: Value, field: string): Value | undefined {
  const dumped = response.kind === 'call' && /^model_dump$/.test(methodOf(response) ?? '');
  return option(dumped ? receiverOf(response) : response, field);
}

function readsPayload({ implementations }: Kit, { tool }: Binding): boolean {
  return (implementations.get(tool)?.summary?.tests ?? []).some((test) =>
    dependsOn(test, (value) => value.kind === 'member' && value.name === 'payload'),
  );
}

/** For a tool that goes by the `payload`, a yes has to be there too. */
function grantsIn(summary: Summary, byPayload: boolean): Grant[] {
  return confirmationsIn(summary).map(({ event, answer }) => ({
    span: event.span,
    event,
    request: option(event.call, 'id'),
    answer: testEach(answer, (one) => {
      const payload = byPayload && partOf(one, 'payload');
      const verdict = payload && payload.kind !== 'string' ? verdictOf(payload) : undefined;
      const parts = verdict && verdict.kind !== 'literal' ? [verdict] : [];
      return conjunction([partOf(one, 'confirmed') ?? one, ...parts], one.span);
    }),
  }));
}

export function describeConfirmations(kit: Kit, bindings: readonly Binding[]): void {
  const { code, behaviours } = kit;
  const makers = makersOf(code.calls.filter((call) => isResponseTo(CONFIRMATION, call)));
  for (const within of makers) {
    for (const binding of bindings)
      behaviours.approvals.addResumer([binding], {
        evaluate: () => code.reinterpret(within),
        grantsIn: (summary) => grantsIn(summary, readsPayload(kit, binding)),
        isRun: (call) =>
          /^run(_async|_live|_debug)?$/.test(methodOf(call) ?? '') && code.isFramework(call),
        textOf: ({ name }) => (name === 'name' ? CONFIRMATION : undefined),
        remedy: "set `confirmed` from a person's answer",
      });
  }
  const payloads = makers
    .flatMap((within) => confirmationsIn(code.reinterpret(within)))
    .map(({ event, answer }) => ({
      event,
      answer: partOf(answer, 'payload') ?? recordValue(answer.span),
    }));
  const asking = bindings.filter(({ tool }) => {
    const summary = kit.implementations.get(tool)?.summary;
    return summary && callsIn(summary).some(requestsConfirmation);
  });
  const isCertain =
    new Set(asking.map(({ tool }) => tool)).size === 1 &&
    !bindings.some(({ contract }) => hasApproval(contract));
  for (const binding of asking)
    behaviours.approvals.addReplies(binding, { given: repliesIn(payloads), isCertain });
}
