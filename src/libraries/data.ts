import { partsOf } from '../code/flow.js';
import { valuesIn } from '../code/make.js';
import { methodOf, originOf, receiverOf } from '../code/origin.js';
import { isNothing } from '../code/read.js';
import { sourceAt } from '../code/surroundings.js';
import type { CallValue, Value } from '../code/value.js';
import { weakly } from '../util/memoize.js';
import { wordSet } from '../util/vocabulary.js';
import { isPureMethod } from './methods.js';

/** The other methods of text, patterns and collections. A service may have actions of these names. */
const BUILT_IN = wordSet(`
  add append appendleft clear copy count delete difference discard exec extend fill find findall finditer fullmatch get
  index insert intersection move_to_end pop popitem popleft push remove replace rfind search set setdefault sub
  translate union unshift update`);
const TYPES =
  /^(str|int|float|bytes|[lL]ist|[dD]ict|[sS]et|[tT]uple|Sequence|Mapping|Array|Map|Record)$/;
const MAKERS =
  /^((Weak)?(Map|Set)|Array|deque|defaultdict|OrderedDict|Counter|Weak(Key|Value)Dictionary)$/;
const PARSERS = /^(\.JSON\.parse|json\.loads?|yaml\.safe_load)$/;
/** What these give is text, or a list of it. */
const GIVES_TEXT =
  /^(split(lines)?|rsplit|join|[lr]?strip|trim\w*|lower|upper|to(Lower|Upper)Case|toString|replaceAll|substring|decode|read_text)$/;

function isBuiltIn(type: Value | undefined, names: RegExp): boolean {
  const named = type?.kind === 'member' && type.key ? type.of : type;
  return (
    named?.kind === 'external' &&
    /^(|typing|collections|weakref)$/.test(named.module) &&
    names.test(named.path.at(-1) ?? '')
  );
}

/** Whether it is parsed text or a part of it, which holds no client however deep one looks. */
function isParsed(value: Value): boolean {
  let whole = value;
  while (whole.kind === 'member') whole = whole.of;
  if (whole.kind !== 'call') return false;
  const { module, path } = originOf(whole.callee);
  const name = methodOf(whole) ?? '';
  return (
    PARSERS.test([module, ...path].join('.')) ||
    (receiverOf(whole) !== undefined && (GIVES_TEXT.test(name) || name === 'model_dump'))
  );
}

/** What a value is taken from, or holds. Nothing if that may be a client. */
function writtenPartsOf(value: Value): readonly Value[] | undefined {
  const receiver =
    value.kind === 'call' && /^(get|values|copy)$/.test(methodOf(value) ?? '')
      ? receiverOf(value)
      : undefined;
  if (value.kind === 'call') return receiver && [receiver, ...valuesIn(value).slice(1)];
  if (value.kind === 'member') return [value.of];
  if (value.kind === 'state')
    return partsOf(value.initial).length > 0 ? [value.initial] : undefined;
  if (value.kind === 'string' || value.kind === 'literal') return [];
  if (value.kind === 'record' && value.instanceOf) return undefined;
  return ['record', 'list', 'union'].includes(value.kind) ? partsOf(value) : undefined;
}

/** Whether it is a part of a table that the code writes out, and that holds nothing but data. */
function isFromTable(value: Value): boolean {
  const parts = new Set([value]);
  for (const part of parts) {
    const inner = writtenPartsOf(part);
    if (!inner) return false;
    for (const one of inner) parts.add(one);
  }
  // An empty one is filled later, with anything.
  return [...parts].some(({ kind }) => kind === 'string');
}

/** Whether it is known to be text, a pattern or a collection in memory. */
const isData = weakly((value: Value): boolean => {
  switch (value.kind) {
    case 'string':
    case 'regex':
    case 'list':
      return true;
    case 'record':
      return !value.instanceOf && value.rest.every(({ key }) => key);
    case 'state':
      return isData(value.initial);
    case 'parameter':
      return isBuiltIn(value.type(), TYPES);
    case 'union':
      return value.options.every((option) => isNothing(option.value) || isData(option.value));
    case 'call': {
      const receiver = receiverOf(value);
      const isCopy = /^(copy|slice|concat|filter|replace)$/.test(methodOf(value) ?? '');
      return (
        isBuiltIn(value.callee, MAKERS) ||
        isParsed(value) ||
        isFromTable(value) ||
        (isCopy && receiver !== undefined && isData(receiver))
      );
    }
    default:
      return isParsed(value) || isFromTable(value);
  }
});

/** Whether it is one of the language's own methods, on a value that is known to have it. */
export function isMethodOfData(call: CallValue): boolean {
  const [receiver, name = ''] = [receiverOf(call), methodOf(call)];
  // A path is kept as text, and its `replace(target)` moves a file.
  if (name === 'replace' && call.args.length === 1) return false;
  // JavaScript's `{}` has none of these methods, so a variable that starts as one has since been given something else.
  const first =
    receiver?.kind === 'state' && call.language !== 'python' ? receiver.initial : undefined;
  if (first && sourceAt(call, first.span).startsWith('{')) return false;
  return receiver !== undefined && (BUILT_IN.has(name) || isPureMethod(call)) && isData(receiver);
}
