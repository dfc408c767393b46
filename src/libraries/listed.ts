import { memoize } from '../util/memoize.js';
import { wordList } from '../util/vocabulary.js';
import type { KnownCall } from './known-call.js';
import { CALLED, isInPackage, methodOf, originOf } from '../code/origin.js';
import { argumentOf } from '../code/read.js';
import type { CallValue, Value } from '../code/value.js';
import { isMethodOfData } from './data.js';
import { isTransparentWrapper } from './wrappers.js';
import { addressOf } from './arguments.js';
import { AGENT_SERVICES } from './tables/agents.js';
import { HARMLESS_LIBRARIES } from './tables/harmless.js';
import { PLATFORM } from './tables/platform.js';
import { SERVICES } from './tables/services.js';
import { STORAGE } from './tables/storage.js';
import { HARMLESS, type Library, type Meaning } from './library.js';
import { isDataMethod, isPureMethod, meaningOfVerb, TELLING_NAMES } from './methods.js';
import { lookUp, resolveMeaning } from './patterns.js';

const LIBRARIES = [...PLATFORM, ...STORAGE, ...SERVICES, ...AGENT_SERVICES, ...HARMLESS_LIBRARIES];
const UNLISTED: Library = { packages: '' };
const MAX_NAMES = 8;

const packagesOf = memoize((library: Library) => wordList(library.packages));
const libraryAt = memoize((path: string) =>
  LIBRARIES.find((library) => packagesOf(library).some((name) => isInPackage(path, name))),
);

/** Whether the value comes from a package that the tables list. */
export function isFromListedPackage(value: Value): boolean {
  const { module, path } = originOf(value);
  return Boolean(module) && calleeAt(module, path, false).library !== undefined;
}

/** What the tables say that a call does. */
export function listedCall(call: CallValue): KnownCall | undefined {
  let known = classified.get(call);
  if (known === undefined) classified.set(call, (known = classify(call) ?? null));
  return known ?? undefined;
}

const classified = new WeakMap<CallValue, KnownCall | null>();

function classify(given: CallValue): KnownCall | undefined {
  const command = commandOf(given);
  const call = command ?? unwrapped(given) ?? given;
  const origin = originOf(call.callee);
  const path = origin.path.map((name) => (command ? name.replace(/Command$/, '') : name));
  const found = meaningOf(call, calleeAt(origin.module, path, !command && call.construct === true));
  if (found === undefined) return undefined;
  const { recipientAt, ...meaning } = found;
  const needsRecipient = meaning.effect === 'send' && !meaning.destination && !meaning.recipients;
  return {
    name: readableName(origin.module, path),
    ...meaning,
    ...(needsRecipient && addressOf(call, recipientAt)),
  };
}

interface Callee {
  /** The way to it, from its package if that is known. */
  readonly names: readonly string[];
  readonly library: Library | undefined;
  readonly isClass: boolean;
}

function calleeAt(module: string | undefined, path: readonly string[], isClass: boolean): Callee {
  const inside = path.filter((name, index) => name !== CALLED || index === path.length - 1);
  const names = module === undefined ? inside : [module || 'global', ...inside];
  const library = module === undefined ? undefined : libraryAt(names.slice(0, 3).join('.'));
  return { names: names.slice(-MAX_NAMES), library, isClass };
}

/** `stripe.refunds.create`, without the call that made the client. */
export function readableName(module: string | undefined, path: readonly string[]): string {
  const packageName = /^(@[^/]+\/)?[^/]+/.exec(module ?? '')?.[0];
  const own = path.slice(packageName ? path.indexOf(CALLED) + 1 : 0);
  const names = own.filter((name) => /^[a-z$]/i.test(name)).slice(-2);
  return (packageName ? [packageName, ...names] : names).join('.');
}

function meaningOf(call: CallValue, callee: Callee): Meaning | undefined {
  if ((isDataMethod(call) && isOnData(call)) || addsToList(call) || isMethodOfData(call))
    return HARMLESS;
  const meaning = inLibrary(call, callee, callee.library ?? UNLISTED);
  // `process.env.MODE.trim()` is a method too, though it is reached as a symbol.
  const isMethod =
    call.callee.kind === 'member' || (callee.names[0] === 'global' && callee.names.length > 2);
  return (
    meaning ??
    ((isMethod && isPureMethod(call)) || isTransparentWrapper(call) ? HARMLESS : undefined)
  );
}

function inLibrary(call: CallValue, callee: Callee, library: Library): Meaning | undefined {
  const entry = library.calls && lookUp(library.calls, callee.names, call);
  const meaning = entry ? entry.meaning : otherCall(call, callee, library);
  if (meaning?.effect === undefined) return meaning;
  const reads = meaning.effect === 'read' ? resolveMeaning(library.reads, call) : undefined;
  return { ...library.always, ...reads, ...meaning };
}

function otherCall(
  call: CallValue,
  { names, isClass }: Callee,
  { rest }: Library,
): Meaning | undefined {
  if (isClass || rest === 'harmless') return HARMLESS;
  const telling = lookUp(TELLING_NAMES, names, call)?.meaning;
  return rest === 'by-verb' ? (telling ?? meaningOfVerb(names.at(-1) ?? '')) : telling;
}

/** `session.hooks['response'].append(hook)` adds to a list that the library keeps in memory. */
function addsToList(call: CallValue): boolean {
  const { callee, args, keywords, language } = call;
  const isOnField = callee.kind === 'member' && callee.of.kind === 'member';
  return (
    language === 'python' &&
    isOnField &&
    methodOf(call) === 'append' &&
    args.length === 1 &&
    keywords.fields.size === 0
  );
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
  if (isDataMethod(call) && isOnData(call)) return true;
  const known = listedCall(call);
  return known?.effect !== undefined && !known.sandboxed;
}

/** In `client.send(new DeleteObjectCommand(...))`, the command says what is done. */
function commandOf(call: CallValue): CallValue | undefined {
  const command = methodOf(call) === 'send' ? argumentOf(call, 0) : undefined;
  return command?.kind === 'call' && methodOf(command)?.endsWith('Command') ? command : undefined;
}

/** `promisify(exec)(line)` and `traceable(exec)(line)` are `exec(line)`. */
function unwrapped(call: CallValue): CallValue | undefined {
  const { callee: maker } = call;
  const wraps =
    maker.kind === 'call' &&
    !call.decorates &&
    (methodOf(maker) === 'promisify' || isTransparentWrapper(maker));
  const callee = wraps ? argumentOf(maker, 0) : undefined;
  return callee && ['external', 'member', 'call', 'parameter', 'unknown'].includes(callee.kind)
    ? { ...call, callee }
    : undefined;
}
