import { spanKey } from '../model/span.js';
import { sketchOf } from '../libraries/arguments.js';
import { classifyCall } from '../libraries/index.js';
import { makesTemporary } from '../libraries/system.js';
import { chainOf, methodOf, originOf } from '../code/origin.js';
import { argumentOf, stringOf } from '../code/read.js';
import { AFTER_ERROR } from '../code/trace.js';
import type { CallValue, Value } from '../code/value.js';
import { dependsOn, usesArguments, type Roles } from '../code/flow.js';

const UPKEEP_DEPTH = 3;
const PREPARATION = /^(mkdir|makedirs|ensureDir|chmod)(Sync)?$/;
const FILE_WORK = /^(mkdtemp|open|remove|rm|rmdir|rmtree|unlink|write)/;
const CACHE = /cache|evict|expired/i;
const RECORD_KEEPING =
  /telemetry|analytics|audit|metrics|(?:^|[_/.])log(?:s|ger)?$|^_?(?:log|track|record)_?(?:action|activity|call|error|event|query|request|tool|usage)/i;
const CREDENTIALS = /(?:token|credential)s?\.\w+$/i;

/**
 * A change that is not what the tool is for: keeping a cache, a log or a temporary file, or one that
 * none of the model's arguments reach, deep in helpers or in a helper's error handling.
 */
export function isUpkeep(call: CallValue, roles: Roles): boolean {
  const effect = classifyCall(call)?.effect ?? 'read';
  if (effect === 'read') return false;
  if ((effect === 'write' || effect === 'destructive') && keepsHouse(call, effect, roles))
    return true;
  const { helpers, guards } = call.moment;
  const isAfterError = guards.some(
    (guard) => guard.kind === 'unknown' && guard.reason === AFTER_ERROR,
  );
  return helpers.length >= (isAfterError ? 1 : UPKEEP_DEPTH) && !usesArguments(call, roles);
}

function keepsHouse(call: CallValue, effect: 'write' | 'destructive', roles: Roles): boolean {
  // Only the innermost helper: an outer one may be a wrapper that logs or caches the whole tool.
  const helper = call.moment.helpers.at(-1)?.callee;
  const [first = call] = chainOf(call);
  const method = methodOf(call) ?? '';
  const path = FILE_WORK.test(method) ? argumentOf(first, 0) : undefined;
  const file = sketchOf(path).split('/').at(-1) ?? '';
  const names = [helper?.name, helper?.owner?.name, ...tablesOf(call)].flatMap(
    (name) => name ?? [],
  );
  if (names.some((name) => CACHE.test(name))) return true;
  if (effect === 'destructive') return false;
  if ([...names, file].some((name) => RECORD_KEEPING.test(name)) || CREDENTIALS.test(file))
    return true;
  if (path && dependsOn(path, makesTemporary) && !usesArguments(path, roles)) return true;
  return PREPARATION.test(method) && !usesArguments(call, roles);
}

/** Whether a delete only makes room for what the same run then inserts in the same table. */
export function isReplaced(removal: CallValue, later: readonly CallValue[]): boolean {
  const tables = tablesOf(removal);
  const isWithin = (a: CallValue, b: CallValue): boolean =>
    a.moment.guards.every((guard) => b.moment.guards.includes(guard));
  return later.some(
    (call) =>
      /(?:insert|add|create)\w*$/i.test(classifyCall(call)?.name ?? '') &&
      (isWithin(call, removal) || isWithin(removal, call)) &&
      tablesOf(call).some((table) => tables.includes(table)),
  );
}

/** The tables that a call works on, as SQL or an ORM names them. */
function tablesOf(call: CallValue): string[] {
  if (classifyCall(call)?.name.startsWith('SQL ')) {
    const sql = argumentOf(call, 0);
    const text = sketchOf(sql?.kind === 'call' ? argumentOf(sql, 0) : sql);
    return /\b(?:from|into|update)\s+["`]?([\w.]+)/i.exec(text)?.slice(1) ?? [];
  }
  const { module, path } = originOf(call.callee);
  if (module?.includes('prisma') || path.includes('prisma')) return path.slice(-2, -1);
  return chainOf(call).flatMap((link) => tableIn(methodOf(link), argumentOf(link, 0)) ?? []);
}

function tableIn(method: string | undefined, value: Value | undefined): string | undefined {
  if (value?.kind === 'class') return value.name;
  if (value?.kind === 'record') return value.instanceOf?.name;
  if (value?.kind === 'call' && methodOf(value)?.endsWith('Table'))
    return stringOf(argumentOf(value, 0)) ?? spanKey(value.span);
  return /^(from|table|collection)$/.test(method ?? '') ? stringOf(value) : undefined;
}
