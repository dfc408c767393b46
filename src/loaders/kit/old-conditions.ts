import { recursive } from '../../util/memoize.js';
import { letterWords } from '../../util/words.js';
import { methodOf } from '../../code/origin.js';
import { booleanOf, isNothing, stringOf } from '../../code/read.js';
import { LOOP_VARIABLE } from '../../code/trace.js';
import type { Value } from '../../code/value.js';
import { argumentPathOf, dependsOn, pathOf, sourcesOf, type Roles } from '../../code/flow.js';

const CONFIRMING =
  /^(confirm(ed|ation)?|approved?|approval|consent(ed)?|acknowledged?|authori[sz]ed|sure)$/;

/** The argument, if the test is only that the model says it has a confirmation. */
export function confirmingArgumentOf(test: Value, roles: Roles): string | undefined {
  const isYes = (value: Value): boolean =>
    booleanOf(value) === true || /^(y|yes|true|confirm(ed)?)$/i.test(stringOf(value) ?? '');
  const compared =
    test.kind === 'operation' && test.operator === '==' && test.operands.some(isYes)
      ? test.operands
      : [test];
  const name = compared.map((value) => argumentPathOf(value, roles)?.at(-1)).find(Boolean);
  const words = letterWords(name ?? '');
  const isCode = words.some((word) => /^(number|code|id|token|handle|no)$/.test(word));
  return !isCode && words.some((word) => CONFIRMING.test(word)) ? name : undefined;
}

const VOUCHES = /verif|authenticat|authori[sz]|approv|confirm/i;

/** Whether the model can make a test hold by choosing its arguments. A match with a written secret is no such test. */
function isUpToModel(test: Value, roles: Roles): boolean {
  return recursive<Value, boolean>((part, inner) => isChosen(part, roles, inner))(test);
}

function isChosen(test: Value, roles: Roles, isPartChosen: (part: Value) => boolean): boolean {
  if (test.kind !== 'operation') return false;
  if (confirmingArgumentOf(test, roles) !== undefined) return true;
  const isArgument = (value: Value): boolean => argumentPathOf(value, roles) !== undefined;
  const isOwn = (value: Value): boolean => isArgument(value) || isPartChosen(value);
  if (test.operator === 'not') {
    const [inner] = test.operands;
    return inner !== undefined && (isOwn(inner) || isPresenceTest(inner, roles));
  }
  if (test.operator === '&&') return test.operands.every(isOwn);
  if (test.operator === '||') return test.operands.some(isOwn);
  if (!['==', '<', '<=', '>', '>='].includes(test.operator)) return false;
  const isLength = test.operands.some((one) => one.kind === 'member' && one.name === 'length');
  const isBound = (value: Value): boolean =>
    value.kind === 'literal' && (test.operator !== '==' || isLength);
  return (
    test.operands.some(isArgument) && test.operands.every((one) => isArgument(one) || isBound(one))
  );
}

/** Whether the model's arguments alone decide that a flag is set, by its value or by the tests before the write. */
export function isModelsWord(
  name: string,
  value: Value,
  guards: readonly Value[],
  roles: Roles,
): boolean {
  const isDecided = guards.some(
    (guard) =>
      !isPresenceTest(guard, roles) &&
      confirmingArgumentOf(guard, roles) === undefined &&
      !isUpToModel(guard, roles),
  );
  if (confirmingArgumentOf(value, roles) !== undefined) return true;
  if (isDecided) return false;
  if (isUpToModel(value, roles)) return true;
  if (!VOUCHES.test(name)) return false;
  const comparesArguments = (guard: Value): boolean =>
    guard.kind === 'operation' &&
    guard.operator === '==' &&
    guard.operands.every((one) => argumentPathOf(one, roles));
  const isBareFlag = /(ed|ok)$/i.test(name) && argumentPathOf(value, roles) !== undefined;
  return (
    isBareFlag ||
    guards.some(
      (guard) => comparesArguments(guard) || confirmingArgumentOf(guard, roles) !== undefined,
    )
  );
}

/** `if (!to) throw`: the argument is merely there. */
export function isPresenceTest(test: Value, roles: Roles): boolean {
  return recursive<Value, boolean>((part, inner) => asksPresence(part, roles, inner))(test);
}

function asksPresence(test: Value, roles: Roles, inner: (part: Value) => boolean): boolean {
  if (test.kind !== 'operation') return argumentPathOf(test, roles) !== undefined;
  const isNullTest =
    test.operator === '==' &&
    test.operands.some((operand) => isNothing(operand) || stringOf(operand) === '');
  const isKeyTest =
    test.operator === 'in' &&
    stringOf(test.operands[0]) !== undefined &&
    test.operands.some((operand) => argumentPathOf(operand, roles)?.length === 0);
  if (test.operator === 'instanceof' || isKeyTest) return true;
  if (isNullTest) return test.operands.some((operand) => argumentPathOf(operand, roles));
  return ['not', '&&', '||'].includes(test.operator) && test.operands.every(inner);
}

function variesByCall({ kind }: Value): boolean {
  return kind === 'parameter' || kind === 'state';
}

function isLoopCounter(value: Value): boolean {
  return value.kind === 'unknown' && value.reason === LOOP_VARIABLE;
}

const PREDICATE =
  /^(is|has|can|may|should|check|verify|validate|allow|authori[sz]e|permit|test$|starts_?with|ends_?with|includes$|(full)?match$)/i;
/** A field named like this holds a verdict. Any other is tested for being there. */
const YES_OR_NO = /^(is|has|can|may|allow|active|valid|paid|admin|\w{3,}(ed|able|ible))$/;
const ABOUT_SUCCESS =
  /^(ok|success|error|err|status_?code|length|data|rows?|content|results?|body|text|(stop|finish)_?reason)$/i;

/** Whether a test asks if the action is allowed, rather than if a lookup found something or a request went through. */
export function isCheck(test: Value, roles: Roles): boolean {
  const atoms = sourcesOf(
    test,
    (part) => part.kind !== 'operation' || !['not', '&&', '||'].includes(part.operator),
  );
  const isOwn = (value: Value): boolean =>
    value.kind === 'state' || (value.kind === 'parameter' && roles(value) === 'context');
  // One way past it is an error that was caught.
  if (atoms.some((atom) => atom.kind === 'unknown' && atom.from.length === 0)) return false;
  return atoms.some((atom) => {
    if (isPresenceTest(atom, roles) || !dependsOn(atom, variesByCall)) return false;
    if (atom.kind === 'operation' && atom.operands.some(isLoopCounter)) return false;
    if (atom.kind === 'call') return PREDICATE.test(methodOf(atom) ?? '');
    if (atom.kind === 'member')
      return (
        isOwn(pathOf(atom).root) ||
        letterWords(atom.name ?? '').some((word) => YES_OR_NO.test(word))
      );
    if (atom.kind !== 'operation') return atom.kind === 'state';
    if (['not', '&&', '||'].includes(atom.operator)) return false;
    if (atom.operands.some(isNothing))
      return atom.operands.some((operand) => isOwn(pathOf(operand).root));
    return !atom.operands.some(
      (operand) => operand.kind === 'member' && ABOUT_SUCCESS.test(operand.name ?? ''),
    );
  });
}

const DEFINITION = /^(?:export |async )*(?:def|function) (\w+)/;
/** A name, a path or one call, with no comparison. */
const BARE = /^(?:!|not |await )*([\w$.?]+)(?:\[([^\]]*)\]|\((.*)\))?$/;
const CALLER =
  /^(user|customer|account|patient|member|owner|auth\w*|role|token|login|otp|pin|permissions?|consent|approval|confirmation|verification|ok)$/;
const INTERRUPTED = /^(aborted|cancell?ed|closed|connected|failed|succeeded|initiali[sz]ed)$/;

/** How to name a check from its source, unless that shows only that something was found, parsed or went through. */
export function describeCheck(written: string): string | undefined {
  const helper = DEFINITION.exec(written)?.[1];
  if (helper !== undefined) return `what \`${helper}\` returns`;
  // A helper's choice of what to return is no test that a reader would know as a check.
  if (/^(return|class|lambda)\b/.test(written)) return undefined;
  const [, path, index, given] = BARE.exec(written) ?? [];
  if (path === undefined || /\) *(?:[=!<>&|]|and |or |in |not |is )/.test(written))
    return `\`${written}\``;
  const last = path.split('.').at(-1) ?? '';
  const key = index ?? (last === 'get' ? given : undefined);
  const isCall = given !== undefined && key === undefined;
  const field = /^['"](\w+)/.exec(key ?? '')?.[1];
  const words = letterWords(field ?? (key === undefined ? last : path));
  const isVerdict =
    (isCall && PREDICATE.test(last.replace(/^_+/, ''))) ||
    words.some((word) => (YES_OR_NO.test(word) || CALLER.test(word)) && !INTERRUPTED.test(word));
  return isVerdict && words.at(-1) !== 'ids' ? `\`${written}\`` : undefined;
}
