import { methodOf } from '../../../code/origin.js';
import { booleanOf, itemsOf, stringOf } from '../../../code/read.js';
import type { CallValue, Value } from '../../../code/value.js';
import type { Agent } from '../../../model/agent.js';
import { spanKey, type Located } from '../../../model/span.js';
import type { Binding } from '../../../model/tool.js';
import type { Kit } from '../../kit/kit.js';
import { option } from '../../kit/options.js';
import {
  consult,
  exitsOf,
  gatesOfHook,
  namesTestedBy,
  reportMisspelt,
  type Hook,
  type Protocol,
} from '../../shared/python/hooks.js';
import { dialectAt, kindOf, nameSeen } from './dialect.js';

function isAbort(raised: Value): boolean {
  return kindOf(raised) === 'HookAborted';
}

/** Only `False` blocks. `None` and any other exception let the call go on. */
const BEFORE_TOOL_CALL: Protocol = {
  title: 'the before_tool_call hook',
  argumentFor: ({ name }, proposal) =>
    name === 'self'
      ? undefined
      : proposal.objectWith({ tool_name: proposal.name, tool_input: proposal.args }),
  allows: (result) =>
    ['operation', 'call', 'member'].includes(result.kind) ? result : booleanOf(result) !== false,
  ignores: (raised) => !isAbort(raised),
  asks: (value) => value.kind === 'call' && methodOf(value) === 'request_human_input',
};

/** A hook, and the tools and roles that it is limited to. */
interface Registered extends Hook {
  readonly tools?: Located<string>[];
  readonly roles?: Located<string>[];
}

function namesIn(
  list: Value | undefined,
  spell = (name: string): string => name,
): Located<string>[] | undefined {
  return (
    list && itemsOf(list).map(({ value, span }) => ({ value: spell(stringOf(value) ?? ''), span }))
  );
}

function registeredBy(kit: Kit, call: CallValue): Registered[] {
  const kind = kindOf(call) ?? '';
  const point = call.callee.kind === 'call' ? kindOf(call.callee.args[0]?.value) : undefined;
  const isHook =
    /^(register_before_tool_call_hook|before_tool_call(_crew)?)$/.test(kind) ||
    (kind === 'on' && point === 'PRE_TOOL_CALL');
  const [given] = call.args;
  if (!isHook || !given) return [];
  const dialect = dialectAt(kit, call.span);
  const tools = namesIn(option(call, 'tools'), (name) => nameSeen(name, dialect));
  return [
    {
      protocol: BEFORE_TOOL_CALL,
      slot: { value: given.value, span: call.span },
      tools,
      roles: namesIn(option(call, 'agents')),
    },
  ];
}

function reportFailingOpen(kit: Kit, hook: Hook, agent: Agent, binding: Binding): void {
  const summary = consult(kit, hook, binding);
  const raise =
    summary && exitsOf(summary).find(({ kind, value }) => kind === 'throw' && !isAbort(value));
  if (!raise) return;
  kit.model.traps.push({
    kind: 'ineffective',
    span: raise.span,
    cause: `the hook raises to stop ${binding.name}, but CrewAI swallows that and runs the tool`,
    remedy: 'return False, or raise `HookAborted`',
    subject: { agent: agent.name, tool: binding.name },
  });
}

/** Hooks are global. One that is written beside a crew is taken to be for that program, and not for its neighbours. */
export function applyHooks(
  kit: Kit,
  roles: ReadonlyMap<Agent, string | undefined>,
  filesOf: (agent: Agent) => ReadonlySet<string>,
): void {
  const found = kit.code.calls.flatMap((call) => registeredBy(kit, call));
  for (const hook of new Map(found.map((one) => [spanKey(one.slot.span), one])).values()) {
    const beside = [...roles.keys()].filter((agent) => filesOf(agent).has(hook.slot.span.file));
    const agents = (beside.length > 0 ? beside : [...roles.keys()]).filter(
      (agent) => hook.roles?.some(({ value }) => value === roles.get(agent)) ?? true,
    );
    for (const agent of agents) {
      for (const binding of agent.tools.filter(
        ({ name }) => hook.tools?.some(({ value }) => value === name) ?? true,
      )) {
        const gates = gatesOfHook(kit, hook, binding);
        binding.contract.gates.push(...gates);
        if (gates.length === 0) reportFailingOpen(kit, hook, agent, binding);
      }
    }
    reportMisspelt(
      kit,
      hook.protocol.title,
      [...(hook.tools ?? []), ...namesTestedBy(kit, hook)],
      agents,
    );
  }
}
