import type { JsonObject } from '../../model/json.js';
import { propertiesOf, requiredOf } from '../../model/schema.js';
import { valueAt } from '../../policy/evaluate.js';
import { boundOf, misfitOf, refusesOthers, typesOf, valuesOf } from './fit.js';
import { pointerKeys, subschemasOf, type SchemaFault } from './walk.js';

type Contradiction = Omit<SchemaFault, 'path'> | undefined;

/** The places in a well-formed schema that no value can satisfy. */
export function contradictionsIn(root: JsonObject): SchemaFault[] {
  return subschemasOf(root).flatMap(({ json, path }) => {
    // Under these, a schema that nothing satisfies has a use.
    if (path.includes('not') || path.includes('if')) return [];
    const found =
      emptyRange(json) ??
      emptySize(json) ??
      noValue(json) ??
      refusedProperty(json) ??
      danglingReference(json, root);
    return found ? [{ path, ...found }] : [];
  });
}

function emptyRange(schema: JsonObject): Contradiction {
  const [low, high] = [boundOf(schema, 'Minimum'), boundOf(schema, 'Maximum')];
  if (!low || !high) return undefined;
  const whole = typesOf(schema).join() === 'integer';
  const least = low.exclusive ? Math.floor(low.value) + 1 : Math.ceil(low.value);
  const empty = whole
    ? misfitOf(least, { ...schema, enum: undefined, const: undefined }) !== undefined
    : low.value > high.value || (low.value === high.value && (low.exclusive || high.exclusive));
  if (!empty) return undefined;
  const problem = `no value lies between its lower bound ${String(low.value)} and its upper bound ${String(high.value)}`;
  return { problem, remedy: 'put the lower bound below the upper one' };
}

function emptySize(schema: JsonObject): Contradiction {
  const size = ['Length', 'Items', 'Properties'].find((measure) => {
    const [least, most] = [schema[`min${measure}`], schema[`max${measure}`]];
    return typeof least === 'number' && typeof most === 'number' && least > most;
  });
  if (size === undefined) return undefined;
  return {
    problem: `min${size} is above max${size}`,
    remedy: `lower min${size}, or raise max${size}`,
  };
}

function noValue(schema: JsonObject): Contradiction {
  // Each value is held against the other keywords only, or a long enum would be searched once per value.
  const others = schema.const === undefined ? { ...schema, enum: undefined } : schema;
  const misfits = valuesOf(schema)?.map((value) => misfitOf(value, others));
  if (!misfits?.every(Boolean)) return undefined;
  const [misfit] = misfits;
  return misfit === undefined
    ? { problem: 'its enum is empty', remedy: 'list at least one value' }
    : {
        problem: `it ${misfit}, which rules out every value that it lists`,
        remedy: 'make the listed values and the other keywords agree',
      };
}

function refusedProperty(schema: JsonObject): Contradiction {
  const properties = propertiesOf(schema);
  const name = requiredOf(schema).find((required) => !properties.has(required));
  if (name === undefined || !refusesOthers(schema)) return undefined;
  return {
    problem: `it requires ${name}, which is not among its properties, and allows no others`,
    remedy: `add ${name} to "properties", or take it out of "required"`,
  };
}

function danglingReference({ $ref }: JsonObject, root: JsonObject): Contradiction {
  // Any other target may lie in the document that the schema was taken from.
  if (typeof $ref !== 'string' || !/^#\/(?:\$defs|definitions)\/[^%]*$/.test($ref))
    return undefined;
  if (valueAt(root, pointerKeys($ref)) !== undefined) return undefined;
  return {
    problem: `it refers to ${$ref}, which is not there`,
    remedy: 'define it, or correct the reference',
  };
}
