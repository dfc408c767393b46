import type { Signature } from '../../../behaviour/stages.js';
import { methodOf } from '../../../code/origin.js';
import { argumentOf, booleanOf, stringOf } from '../../../code/read.js';
import type { Event, Summary } from '../../../code/trace.js';
import type { CallValue, Value } from '../../../code/value.js';
import { classifyCall } from '../../../libraries/index.js';
import type { Gate } from '../../../model/contract.js';
import { changesState } from '../../../model/effect.js';
import type { Span } from '../../../model/span.js';
import { createBinding, type Binding } from '../../../model/tool.js';
import {
  FETCHES_PAGE,
  libraryTool,
  LOOKS_UP,
  RUNS_CODE_IN_SANDBOX,
  SEARCHES_WEB,
  WRITES_FILES,
  type LibraryTool,
} from '../../kit/catalogue.js';
import type { Kit } from '../../kit/kit.js';
import { addOption, option, optionSlot } from '../../kit/options.js';
import { defineTool, isContextParameter } from '../../kit/tools.js';
import { identityOf } from '../../shared/python/functions.js';
import { addApproval } from '../../shared/python/hooks.js';
import { hasApprovals, kindOf } from './dialect.js';
import { answered, NEEDS_APPROVAL, PREPARE, VALIDATOR } from './hooks.js';

const APPROVAL = 'requires_approval';

const LIBRARY: readonly (readonly [RegExp, LibraryTool])[] = [
  [/^WebSearch(Tool)?$/, ['web_search', SEARCHES_WEB]],
  [/^(XSearch(Tool)?|x_search_tool)$/, ['x_search', SEARCHES_WEB]],
  [/^(WebFetch(Tool)?|web_fetch_tool)$/, ['web_fetch', FETCHES_PAGE]],
  [/^UrlContextTool$/, ['url_context', FETCHES_PAGE]],
  [/^CodeExecutionTool$/, ['code_execution', RUNS_CODE_IN_SANDBOX]],
  [/^ImageGeneration(Tool)?$/, ['image_generation', LOOKS_UP]],
  [/^image_generation_tool$/, ['generate_image', LOOKS_UP]],
  [/^FileSearchTool$/, ['file_search', LOOKS_UP]],
  [/^AdvisorTool$/, ['advisor', LOOKS_UP]],
  [/^MemoryTool$/, ['memory', WRITES_FILES]],
  [/^duckduckgo_search_tool$/, ['duckduckgo_search', SEARCHES_WEB]],
  [/^tavily_search_tool$/, ['tavily_search', SEARCHES_WEB]],
  [/^exa_search_tool$/, ['exa_search', SEARCHES_WEB]],
  [/^exa_answer_tool$/, ['exa_answer', SEARCHES_WEB]],
  [/^exa_find_similar_tool$/, ['exa_find_similar', SEARCHES_WEB]],
  [/^exa_get_contents_tool$/, ['exa_get_contents', FETCHES_PAGE]],
];

export function readLibraryTool(kit: Kit, value: Value, span: Span): Binding | undefined {
  const [, known] = LIBRARY.find(([pattern]) => pattern.test(kindOf(value) ?? '')) ?? [];
  return known && createBinding(libraryTool(kit, known, value.span), { span });
}

function isRaise(event: Event, exception: string): boolean {
  return event.kind === 'throw' && kindOf(event.value) === exception;
}

function deferralIn({ events }: Summary): Gate | undefined {
  const span = events.find((event) => isRaise(event, 'CallDeferred'))?.span;
  return (
    span && {
      kind: 'unread',
      reason: 'it defers the call to the application',
      span,
      claimed: false,
    }
  );
}

/** Where a function is made a tool. */
export interface Registration {
  readonly run: Value | undefined;
  readonly span: Span;
  /** The decorator or call that carries its options. */
  readonly options?: CallValue;
  /** The toolset whose `requires_approval` is the default. */
  readonly owner?: Value;
}

function takesContext({ options, owner }: Registration): boolean | undefined {
  const method = options && methodOf(options);
  if (method === 'tool' && kindOf(owner) === 'Agent') return true;
  return method === 'tool_plain' ? false : booleanOf(option(options, 'takes_ctx'));
}

/** Where the body asks for approval, if it has changed something by then. */
function rerunIn({ events }: Summary): Span | undefined {
  const index = events.findIndex((event) => isRaise(event, 'ApprovalRequired'));
  const pause = events[index];
  const precedes = ({ moment }: Event): boolean =>
    moment.guards.every((guard) => pause?.moment.guards.includes(guard));
  const changes = (event: Event): boolean =>
    event.kind === 'call' && changesState(classifyCall(event.call)?.effect ?? 'read');
  return pause && events.slice(0, index).some((event) => precedes(event) && changes(event))
    ? pause.span
    : undefined;
}

function applyOptions(kit: Kit, binding: Binding, { options, owner }: Registration): void {
  kit.behaviours.addHook(binding, PREPARE, optionSlot(options, 'prepare'), binding.name);
  kit.behaviours.addHook(binding, VALIDATOR, optionSlot(options, 'args_validator'));
  const own = optionSlot(options, APPROVAL);
  if (addApproval(kit, binding, NEEDS_APPROVAL, own ?? optionSlot(owner, APPROVAL))) return;
  if (own)
    binding.approvalEdit = {
      span: own.span,
      text: `${APPROVAL}=True`,
      description: `Set ${APPROVAL}=True`,
    };
  else if (options && hasApprovals(kit, options.span))
    binding.approvalEdit = addOption(kit, options, `${APPROVAL}=True`);
}

/** `undefined` if it cannot be read. */
export function readFunctionTool(kit: Kit, registration: Registration): Binding[] | undefined {
  const { options, span } = registration;
  const fn = kit.code.functionOf(registration.run);
  if (!fn) return undefined;
  const first = takesContext(registration);
  const signature: Signature = ({ index, name, type }) =>
    index === 0 && (first ?? isContextParameter(name, type())) ? 'context' : 'argument';
  const identity = identityOf(fn);
  const name = stringOf(option(options, 'name')) ?? identity.name;
  const tool = defineTool(kit, {
    name,
    span: identity.span,
    description: option(options, 'description'),
    input: option(options, 'json_schema'),
    run: fn,
    signature,
    answered,
    gates: [deferralIn(kit.code.summarise(fn))],
    parts: { aliases: name === identity.name ? undefined : [identity.name] },
  });
  const binding = createBinding(tool, { span, rerunBy: rerunIn(kit.code.summarise(fn)) });
  applyOptions(kit, binding, registration);
  return [binding];
}

/** An entry of `tools=`: a function, a `Tool`, or a tool that comes with the framework. */
export function readTool(kit: Kit, value: Value, span: Span, owner?: Value): Binding[] | undefined {
  const known = readLibraryTool(kit, value, span);
  if (known) return [known];
  if (value.kind === 'call' && ['Tool', 'from_schema'].includes(kindOf(value) ?? ''))
    return readFunctionTool(kit, {
      run: argumentOf(value, 0, 'function'),
      span,
      options: value,
      owner,
    });
  return readFunctionTool(kit, { run: value, span, owner });
}
