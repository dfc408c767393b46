// What Pydantic runs as it makes a model.
import { computed, positional, recordValue, unfollowed } from '../make.js';
import { originOf } from '../origin.js';
import { argumentOf, fieldOf, stringOf } from '../read.js';
import type { Arguments, ClassValue, FunctionValue, RecordValue, Value } from '../value.js';
import { catching } from './catching.js';
import type { Site } from './engine.js';
import { callFunction, undecorated } from './functions.js';
import type { Run } from './run.js';

interface Validator {
  readonly fn: FunctionValue;
  /** It is given the model's data, the value of each of `fields`, or the finished model. */
  readonly takes: 'data' | 'field' | 'model';
  readonly fields: readonly (string | undefined)[];
}

function validatorIn(value: Value): Validator[] {
  const fn = undecorated(value);
  if (value.kind !== 'call' || fn.kind !== 'function') return [];
  const { module, path } = originOf(value);
  const name = module === 'pydantic' ? path.find((part) => part.endsWith('validator')) : undefined;
  if (name === undefined) return [];
  const options = value.callee.kind === 'call' ? value.callee : undefined;
  const isAfter = options && stringOf(argumentOf(options, undefined, 'mode')) === 'after';
  const takes = !/^(model|root)_/.test(name) ? 'field' : isAfter ? 'model' : 'data';
  return [{ fn, takes, fields: options?.args.map((item) => stringOf(item.value)) ?? [] }];
}

export function validate(
  run: Run,
  model: RecordValue,
  lineage: readonly ClassValue[],
  { keywords }: Arguments,
  site: Site,
): void {
  const { span } = site;
  const members = new Map(lineage.toReversed().flatMap(({ fields }) => [...fields]));
  const validators = [...members.values()].flatMap(({ value }) => validatorIn(value));
  const those = (takes: Validator['takes']): Validator[] =>
    validators.filter((one) => one.takes === takes);
  const call = (
    fn: FunctionValue,
    self: Value | undefined,
    ...values: Value[]
  ): Value | undefined => {
    const work = (): Value =>
      callFunction(run, { ...fn, self }, positional(span, ...values, computed(span)), site);
    // Whoever runs the program will have given settings that pass.
    return run.isExact ? work() : catching(run, span, work, () => undefined).value;
  };
  for (const { fn } of those('data')) {
    const data = call(fn, model.instanceOf, {
      ...recordValue(span, model.fields),
      rest: keywords.rest,
    });
    if (data?.kind === 'record')
      for (const [name, slot] of data.fields) run.write(model.fields, name, slot);
    else if (data)
      for (const { name, type } of lineage.flatMap(({ node }) => node.members))
        if (type)
          run.write(model.fields, name, {
            value: unfollowed('what this validator gives is not followed', fn.span, data),
            span,
          });
  }
  for (const { fn, fields } of those('field'))
    for (const [name, slot] of [...model.fields]) {
      const isGiven = keywords.fields.has(name) || keywords.rest.length > 0;
      const value =
        isGiven &&
        (fields.includes(name) || fields.includes('*')) &&
        call(fn, model.instanceOf, slot.value);
      if (value) run.write(model.fields, name, { ...slot, value });
    }
  const after = fieldOf(model, 'model_post_init');
  if (after?.kind === 'function') call(after, model);
  for (const { fn } of those('model')) call(fn, model);
}
