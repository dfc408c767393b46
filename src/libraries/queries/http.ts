import { valuesIn } from '../../code/make.js';
import { chainOf, methodOf, originOf } from '../../code/origin.js';
import { argumentOf, fieldOf, stringOf } from '../../code/read.js';
import { HOLE, piecesOf } from '../../code/strings.js';
import type { CallValue, Piece, Value } from '../../code/value.js';
import { identifiersIn, inputsOf } from '../arguments.js';
import { madeRequest, requestOf } from '../http.js';
import type { KnownCall } from '../known-call.js';
import { isFrom, type Action, type Request } from './dialect.js';
import { all, compare, unread } from './filters.js';
import { isAlwaysFollowedBy } from './links.js';
import { envelope, EXISTS, keptBy, WHOLE_ROW, type Shape } from './shapes.js';

const STATUS: Shape = { kind: 'status' };
const ESCAPES = /^(encodeURIComponent|quote|quote_plus)$/;

function optionOf(call: CallValue, ...names: readonly string[]): Value | undefined {
  const holders = [call.keywords, ...call.args.map(({ value }) => value)];
  return holders.flatMap((holder) => names.map((name) => fieldOf(holder, name))).find(Boolean);
}

/** Sees through `new URL(path, base)` and `url.toString()`. */
function piecesOfUrl(url: Value): readonly Piece[] {
  const made = url.kind === 'member' && url.name === 'href' ? url.of : url;
  const [start, ...rest] = made.kind === 'call' ? chainOf(made) : [];
  const isUrl =
    start && methodOf(start) === 'URL' && rest.every((link) => methodOf(link) === 'toString');
  return isUrl ? start.args.toReversed().flatMap(({ value }) => piecesOf(value)) : piecesOf(url);
}

/** A base address is told from another by where it comes from, such as a setting's name. */
function nameOfBase(base: Value): string {
  const names = inputsOf(base).flatMap((input) => stringOf(input) ?? []);
  return names[0] ?? originOf(base).path.join('.');
}

function shapeOf(call: CallValue, action: Action): Shape {
  // What a change answers with need not be the record.
  const body = action === 'select' ? WHOLE_ROW : undefined;
  const fields = {
    'ok is_success': EXISTS,
    'status status_code': STATUS,
    data: isFrom(call, 'axios') ? body : undefined,
  };
  const response = keptBy(
    'raise_for_status',
    envelope(isFrom(call, 'ofetch') ? {} : fields, { json: body }),
  );
  // A response of `requests` is false when its status is an error.
  if (isFrom(call, 'requests')) return { ...response, kind: 'exists' };
  return isFrom(call, 'ofetch') ? (body ?? {}) : response;
}

export function httpRequest(call: CallValue, known: KnownCall): Request | undefined {
  const { method = '', url } = requestOf(call);
  if (!url || url.kind === 'union') return undefined;
  const [client] = chainOf(call).filter((link) => link !== call);
  const maker = call.callee.kind === 'call' ? call.callee : client;
  const own = piecesOfUrl(url);
  const base = /^\w+:\/\//.test(own[0]?.text ?? '')
    ? undefined
    : maker && optionOf(maker, 'baseURL', 'base_url', 'prefixUrl');
  const pieces = [...(base ? piecesOf(base) : []), ...own];
  const holes = pieces.flatMap((piece) => piece.hole ?? []);
  const [address = ''] = pieces
    .map((piece) => piece.text ?? HOLE)
    .join('')
    .split(/[?#]/);
  const [, host = '', path = ''] = /^((?:\w+:\/\/)?[^/]*)(.*?)\/?$/s.exec(address) ?? [];
  const inHost = holes.splice(0, host.split(HOLE).length - 1);
  const inPath = holes
    .splice(0, path.split(HOLE).length - 1)
    .map((hole) =>
      hole.kind === 'call' && ESCAPES.test(methodOf(hole) ?? '')
        ? (argumentOf(hole, 0) ?? hole)
        : hole,
    );
  const isSegment = new RegExp(`/${HOLE}(\\.json)?(/[^${HOLE}]*)?$`, 'u').test(path);
  const key = isSegment ? inPath.pop() : undefined;
  const isPost = /^post$/i.test(method);
  const action: Action =
    known.effect === 'read'
      ? 'select'
      : /^del/i.test(method)
        ? 'delete'
        : isPost && !key
          ? 'insert'
          : 'update';
  // What a server makes of any other part of a request is not known.
  const others = [
    ...(path === '' ? inHost : []),
    ...inPath,
    ...holes,
    ...[optionOf(call, 'params', 'searchParams') ?? []].flat(),
    ...identifiersIn([
      call.keywords,
      ...valuesIn(madeRequest(call)).filter((value) => value !== url),
    ]),
  ];
  const names = inHost.map(nameOfBase);
  const throws =
    isFrom(call, 'axios', 'ky', 'got', 'ofetch', 'urllib') &&
    [call, maker].every(
      (made) =>
        !made || !optionOf(made, 'validateStatus', 'throwHttpErrors', 'ignoreResponseError'),
    );
  return {
    store:
      host.replaceAll(HOLE, () => `{${names.shift() ?? ''}}`) +
      path.replaceAll(HOLE, '{}').replaceAll('//', '/'),
    remote: true,
    action,
    filter: all([
      ...(key ? [compare('id', '==', key)] : []),
      ...(others.length > 0 ? [unread(...others)] : []),
    ]),
    needsRow: throws || isAlwaysFollowedBy(call, /^raise_for_status$/),
    gives: shapeOf(call, action),
  };
}
