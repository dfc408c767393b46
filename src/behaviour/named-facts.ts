// A fact that the policy requires, and neither defines nor has a tool establish, names a variable or field.
import type { Established } from '../model/behaviour.js';
import type { Contract, Fact, Gate } from '../model/contract.js';
import { keyOfExpression } from '../model/expression-key.js';
import { referencesIn } from '../model/expression.js';
import { atomsOf, type Formula } from '../model/formula.js';
import { propertiesOf } from '../model/schema.js';
import type { Outcome } from './outcomes.js';
import { keysOf, nameOfPlace } from './places.js';
import type { Reading } from './reading.js';
import { expressionFor, soleTerm } from './terms.js';

/** `isVerified`, `is_verified` and `verified` are one name. */
function plain(name: string): string {
  return name
    .replace(/^_*(is|has)([-_]|(?=[A-Z]))/, '')
    .replace(/[-_.:]/g, '')
    .toLowerCase();
}

/** A call that sets such a variable. */
export interface Setter {
  readonly fact: Fact;
  readonly established: Established;
  readonly isCheck: boolean;
}

/** A tool establishes the fact where it succeeds and leaves the variable true. */
export function settersIn(
  reading: Reading,
  outcome: Outcome,
  contracts: readonly Contract[],
): Setter[] {
  const { formulas, state, values } = reading;
  const required = new Set(
    contracts.flatMap(({ requires }) => requires.map(({ fact }) => fact.name)),
  );
  return reading.program.demands.unexplained.flatMap((fact) => {
    const writes = required.has(fact.name)
      ? []
      : state.writes.filter((write) => !write.removes && !write.empties && !write.isLent);
    return writes.flatMap(({ place, value, when, span }): Setter[] => {
      const field =
        value.kind === 'record'
          ? [...value.fields].find(([name]) => plain(name) === plain(fact.name))?.[1].value
          : undefined;
      const isNamed = [nameOfPlace(place), ...place.path.flatMap(({ name }) => name ?? [])].some(
        (name) => plain(name) === plain(fact.name),
      );
      if (!isNamed && !field) return [];
      const written = field ?? value;
      const item =
        written.kind === 'list' ? written.items.findLast(({ spread }) => !spread)?.value : written;
      const held = item && expressionFor(soleTerm(values.of(item)));
      const keys = [...keysOf(place), ...(held ? [held] : [])].slice(0, fact.keys.length);
      const isSet = formulas.and(
        when,
        keys.length > keysOf(place).length || values.condition(written),
      );
      if (keys.length < fact.keys.length || isSet === false) return [];
      const isEvidence = outcome.isCheck || !isModelsWord(reading, isSet);
      return [
        {
          fact: { name: fact.name, keys, span },
          established: { when: formulas.and(isEvidence, isSet, outcome.succeeds), keys },
          isCheck: outcome.isCheck,
        },
      ];
    });
  });
}

/** Whether the model sets it by saying so: with a boolean, or with two arguments that agree. */
function isModelsWord({ setting }: Reading, isSet: Formula): boolean {
  const properties = propertiesOf(setting.input?.json);
  return atomsOf(isSet).some(({ test }) => {
    const names = (test ? referencesIn(test) : [])
      .filter(({ root }) => root === 'args')
      .map(({ path }) => path[0] ?? '');
    return names.length > 1 || names.some((name) => properties.get(name)?.type === 'boolean');
  });
}

/** The facts of that kind whose variable is true whenever the tool runs, for the application to have set. */
export function testedFacts(
  reading: Reading,
  runs: Formula,
  contracts: readonly Contract[],
): Gate[] {
  const { formulas, program } = reading;
  const open = new Set(program.demands.unexplained.map(({ name }) => name));
  const facts = contracts
    .flatMap(({ requires }) => requires.map(({ fact }) => fact))
    .filter(({ name }) => open.has(name));
  return facts.flatMap((fact): Gate[] => {
    const atom = atomsOf(runs).find((one) => {
      const test = one.shown ?? one.test;
      const [subject, operator, other] =
        test?.kind === 'binary' ? [test.left, test.operator, test.right] : [test];
      const isSupplied =
        subject?.kind === 'reference' &&
        (subject.root === 'state' || (subject.root === 'session' && subject.path[0] !== 'request'));
      if (!isSupplied || plain(subject.path.at(-1) ?? '') !== plain(fact.name)) return false;
      const value = other?.kind === 'literal' ? (other.value ?? null) : undefined;
      const keys = other && other.kind !== 'literal' ? [other] : [];
      if (
        keys.map(keyOfExpression).join() !== fact.keys.map(keyOfExpression).join() ||
        value === false
      )
        return false;
      const isDenial = operator === '==' && value === null;
      return formulas.implies(runs, isDenial ? formulas.not(formulas.of(one)) : formulas.of(one));
    });
    return atom && runs !== false ? [{ kind: 'check', fact, span: atom.span, claimed: false }] : [];
  });
}
