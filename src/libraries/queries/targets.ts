import { recordValue, slotFor, valuesIn } from '../../code/make.js';
import { chainOf, methodOf, receiverOf } from '../../code/origin.js';
import type { CallValue, Value } from '../../code/value.js';
import { identifiersIn } from '../arguments.js';
import type { Meaning } from '../library.js';
import type { Query } from '../query.js';
import { isFrom } from './dialect.js';
import { leavesOf } from './filters.js';

/** Fields that name what a service acts on, though they do not end in `id`. */
const OBJECTS =
  /^(charge|payment_?intent|customer|subscription|invoice|source|order|transaction|bucket|file(name)?|path|src|dst|owner|repo|where|filter)$/i;
const TWO_PATHS = /^(rename|replace|move|copy|cp|link|symlink)/;
const WRITES_CONTENT = /^(write(_text|_bytes|lines)?)$/;

export function targetsOfQuery({ filter, rowOf, action, sets, call }: Query): Value[] {
  const picked = leavesOf(filter).flatMap((leaf) =>
    leaf.kind === 'compare' ? [leaf.value] : leaf.from,
  );
  const row = recordValue(
    call.span,
    [...sets].map(([name, value]) => [name, slotFor(value)]),
  );
  return [
    ...picked,
    ...(rowOf ? targetsOfQuery(rowOf) : []),
    ...(action === 'insert' ? identifiersIn([row]) : []),
  ];
}

function isPlain({ kind }: Value): boolean {
  return kind !== 'record' && kind !== 'function';
}

/** For a call that is no query: its leading argument, its fields that name something, and how its receiver was picked. */
export function targetsOfCall(
  call: CallValue,
  { effect, name = '', recipients = [] }: Meaning,
): Value[] {
  // With SQL or a command that is not read, any argument may be the one.
  if (effect === 'exec' || name.startsWith('SQL ') || name.startsWith('HTTP '))
    return valuesIn(call);
  const method = methodOf(call) ?? '';
  const given = call.args.map(({ value }) => value);
  const receiver = receiverOf(call);
  const isOnPath =
    receiver?.kind === 'string' || (receiver !== undefined && isFrom(call, 'pathlib'));
  const earlier = chainOf(call).filter((link) => link !== call && (isOnPath || !link.construct));
  const takesContent = effect === 'send' || (receiver !== undefined && WRITES_CONTENT.test(method));
  const count = takesContent
    ? 0
    : TWO_PATHS.test(method)
      ? 2
      : effect === 'destructive'
        ? given.length
        : 1;
  return [
    ...(receiver?.kind === 'string' ? [receiver] : []),
    ...earlier.flatMap((link) => valuesIn(link).filter(isPlain)),
    ...given.slice(0, count).filter(isPlain),
    ...identifiersIn([call.keywords, ...given], OBJECTS),
  ].filter((value) => !recipients.includes(value));
}
