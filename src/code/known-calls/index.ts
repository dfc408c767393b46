import type { KnownCall } from '../frontend.js';
import { memoize } from '../memoize.js';
import { isInPackage, methodOf, originOf } from '../origin.js';
import { argumentOf } from '../read.js';
import type { CallValue, Value } from '../value.js';
import { recipientsOf } from './arguments.js';
import { AGENT_SERVICES } from './libraries/agents.js';
import { HARMLESS_LIBRARIES } from './libraries/harmless.js';
import { PLATFORM } from './libraries/platform.js';
import { SERVICES } from './libraries/services.js';
import { STORAGE } from './libraries/storage.js';
import { HARMLESS, wordsOf, type Library, type Meaning } from './library.js';
import { isDataMethod, isPureMethod, meaningOfVerb, TELLING_NAMES } from './methods.js';
import { lookUp, resolveMeaning } from './patterns.js';

const LIBRARIES = [...PLATFORM, ...STORAGE, ...SERVICES, ...AGENT_SERVICES, ...HARMLESS_LIBRARIES];
const MAX_NAMES = 8;

const packagesOf = memoize((library: Library) => wordsOf(library.packages));
const libraryAt = memoize((path: string) =>
  LIBRARIES.find((library) => packagesOf(library).some((name) => isInPackage(path, name))),
);

/** What a call into a library does. Nothing, when it is not one that is known. */
export function classifyCall(given: CallValue): KnownCall | undefined {
  const call = commandOf(given) ?? promisified(given) ?? given;
  const { module, path } = originOf(call.callee);
  const names = path.filter((name, index) => name !== '()' || index === path.length - 1);
  if (call !== given) names.push((names.pop() ?? '').replace(/Command$/, ''));
  const from = module === '' ? 'global' : module;
  const callee: Callee = {
    names: [...(from === undefined ? [] : [from]), ...names].slice(-MAX_NAMES),
    library: from === undefined ? undefined : libraryAt([from, ...names.slice(0, 2)].join('.')),
    constructs: call === given && /^[A-Z]/.test(names.at(-1) ?? ''),
  };
  const found = meaningOf(call, callee);
  if (found === undefined) return undefined;
  const { recipientAt, ...meaning } = found;
  const needsRecipient = meaning.effect === 'send' && !meaning.destination && !meaning.recipients;
  const shown = names.filter((name) => /^[a-z$]/i.test(name)).slice(-2);
  const name = [...(module ? [module.replace('/promises', '')] : []), ...shown].join('.');
  return {
    name,
    ...meaning,
    ...(needsRecipient && { recipients: recipientsOf(call, recipientAt) }),
  };
}

interface Callee {
  /** The way to it, from its package if that is known. */
  readonly names: readonly string[];
  readonly library: Library | undefined;
  readonly constructs: boolean;
}

function meaningOf(call: CallValue, callee: Callee): Meaning | undefined {
  const { names, library } = callee;
  const method = names.at(-1) ?? '';
  if (isDataMethod(method) && isOnData(call)) return HARMLESS;
  const meaning = library
    ? inLibrary(call, callee, library)
    : lookUp(TELLING_NAMES, names, call)?.meaning;
  if (meaning) return meaning;
  return isPureMethod(method) && call.callee.kind === 'member' ? HARMLESS : undefined;
}

function inLibrary(call: CallValue, callee: Callee, library: Library): Meaning | undefined {
  const entry = lookUp(library.calls ?? [], callee.names, call);
  const meaning = entry ? entry.meaning : otherCall(call, callee, library);
  if (meaning?.effect === undefined) return meaning;
  const reads = meaning.effect === 'read' ? resolveMeaning(library.reads, call) : undefined;
  return { ...library.always, ...reads, ...meaning };
}

function otherCall(
  call: CallValue,
  { names, constructs }: Callee,
  { rest }: Library,
): Meaning | undefined {
  if (constructs || rest === 'harmless') return HARMLESS;
  const telling = lookUp(TELLING_NAMES, names, call)?.meaning;
  return rest === 'by-verb' ? (telling ?? meaningOfVerb(names.at(-1) ?? '')) : telling;
}

const dataResults = new WeakMap<CallValue, boolean>();

/** Whether the receiver came out of an earlier request, as in `requests.get(url).json().get('id')`. */
function isOnData({ callee }: CallValue): boolean {
  let source: Value = callee;
  while (source.kind === 'member') source = source.of;
  if (source.kind !== 'call') return false;
  const isData = dataResults.get(source) ?? givesData(source);
  dataResults.set(source, isData);
  return isData;
}

function givesData(call: CallValue): boolean {
  if (isDataMethod(methodOf(call) ?? '') && isOnData(call)) return true;
  const known = classifyCall(call);
  return known?.effect !== undefined && !known.sandboxed;
}

/** In `client.send(new DeleteObjectCommand(...))`, the command says what is done. */
function commandOf(call: CallValue): CallValue | undefined {
  const command = methodOf(call) === 'send' ? argumentOf(call, 0) : undefined;
  return command?.kind === 'call' && methodOf(command)?.endsWith('Command') ? command : undefined;
}

/** `promisify(exec)(line)` is `exec(line)`. */
function promisified(call: CallValue): CallValue | undefined {
  const { callee: maker } = call;
  const callee = maker.kind === 'call' && methodOf(maker) === 'promisify' && argumentOf(maker, 0);
  return callee ? { ...call, callee } : undefined;
}
