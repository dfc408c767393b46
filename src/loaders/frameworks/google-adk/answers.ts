// A client answers a confirmation or a `RequestInput` with a `FunctionResponse` of a fixed name.
import { methodOf } from '../../../code/origin.js';
import { booleanOf, fieldOf, stringOf } from '../../../code/read.js';
import { schemaOf } from '../../../code/schema/index.js';
import { despiteRefusal } from '../../../behaviour/answers.js';
import { callsIn } from '../../../code/trace.js';
import type { Value } from '../../../code/value.js';
import { hasApproval } from '../../../model/contract.js';
import { spanKey } from '../../../model/span.js';
import type { Binding } from '../../../model/tool.js';
import type { Kit } from '../../kit/kit.js';
import { laxReplyTo } from '../../kit/lax-answers.js';
import { approvedIn, weakenTool, type Answers } from '../../kit/lax-approvals.js';
import { option } from '../../kit/options.js';
import type { Given } from '../../kit/replies.js';
import type { Pause } from '../../kit/steps/pauses.js';
import { adkClassOf } from './dialect.js';
import { isConfirmation } from './tools.js';

/** `field` holds the answer, in a response that has it. */
function responsesTo({ code }: Kit, request: string, field: string): Given[] {
  return code.calls.flatMap((call) => {
    if (!/^(FunctionResponse|from_function_response)$/.test(methodOf(call) ?? '')) return [];
    const response = stringOf(option(call, 'name')) === request && option(call, 'response');
    return response ? { answer: fieldOf(response, field) ?? response, moment: call.moment } : [];
  });
}

export function answersTo(kit: Kit, { span }: Pause): Answers {
  const requests = kit.code.calls.filter((call) => adkClassOf(call) === 'RequestInput');
  const places = new Set(requests.map((call) => spanKey(call.span)));
  const own = requests.find((call) => places.size === 1 || spanKey(call.span) === spanKey(span));
  const schema = option(own, 'response_schema');
  return {
    given: responsesTo(kit, 'adk_request_input', 'result'),
    schema: schema && schemaOf(schema)?.json,
    isCertain: places.size === 1,
  };
}

function isPart(name: string): (value: Value) => boolean {
  return (value) => value.kind === 'member' && value.name === name && isConfirmation(value);
}

/** `confirmed` is always there and is a boolean. A tool that goes by the `payload` may go ahead on more than a yes. */
export function checkConfirmations(kit: Kit, bindings: readonly Binding[]): void {
  const given = responsesTo(kit, 'adk_request_confirmation', 'payload');
  const [isConfirmed, isAnswer] = [isPart('confirmed'), isPart('payload')];
  const found = [...new Set(bindings.map(({ tool }) => tool))].flatMap((tool) => {
    const summary = kit.implementations.get(tool)?.summary;
    const span = summary && callsIn(summary).find(isConfirmation)?.span;
    if (!span) return [];
    const actions = approvedIn(kit, tool, isConfirmation).filter(
      ({ moment }) => booleanOf(despiteRefusal(moment.guards, isConfirmed, span)) !== false,
    );
    return { tool, span, reply: laxReplyTo({ span, isAnswer }, actions, given) };
  });
  const isCertain =
    found.every(({ reply }) => reply?.refusal) &&
    !bindings.some(({ contract }) => hasApproval(contract));
  for (const { tool, span, reply } of found)
    if (reply) weakenTool(kit, tool, span, reply, isCertain);
}
