import { methodOf } from '../origin.js';
import { booleanOf, isNothing, stringOf } from '../read.js';
import type { Value } from '../value.js';
import { argumentPathOf, dependsOn, pathOf, sourcesOf, type Roles } from './flow.js';

const CONFIRMING =
  /^(confirm(ed|ation)?|approved?|approval|consent(ed)?|acknowledged?|authori[sz]ed|sure)$/;

function wordsOf(name: string): string[] {
  return name.split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
}

/** The argument, if the test is only that the model says it has a confirmation. */
export function confirmingArgumentOf(test: Value, roles: Roles): string | undefined {
  const isYes = (value: Value): boolean =>
    booleanOf(value) === true || /^(y|yes|true|confirm(ed)?)$/i.test(stringOf(value) ?? '');
  const compared =
    test.kind === 'operation' && test.operator === '==' && test.operands.some(isYes)
      ? test.operands
      : [test];
  const name = compared.map((value) => argumentPathOf(value, roles)?.at(-1)).find(Boolean);
  const words = wordsOf(name ?? '');
  const isCode = words.some((word) => /^(number|code|id|token|handle|no)$/.test(word));
  return !isCode && words.some((word) => CONFIRMING.test(word)) ? name : undefined;
}

/** `if (!to) throw`: the argument is merely there. */
export function isPresenceTest(test: Value, roles: Roles): boolean {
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
  return (
    ['not', '&&', '||'].includes(test.operator) &&
    test.operands.every((operand) => isPresenceTest(operand, roles))
  );
}

function variesByCall({ kind }: Value): boolean {
  return kind === 'parameter' || kind === 'state';
}

const PREDICATE =
  /^(is|has|can|may|should|check|verify|validate|allow|authori[sz]e|permit|test$|starts_?with|ends_?with|includes$|(full)?match$)/i;
const ABOUT_SUCCESS =
  /^(ok|success|error|err|status_?code|length|data|rows?|content|results?|body|text)$/i;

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
    if (atom.kind === 'call') return PREDICATE.test(methodOf(atom) ?? '');
    if (atom.kind === 'member')
      return (
        isOwn(pathOf(atom).root) ||
        (/^[a-z]/i.test(atom.name ?? '') && !ABOUT_SUCCESS.test(atom.name ?? ''))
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
