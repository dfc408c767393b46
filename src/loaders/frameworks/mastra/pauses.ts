import { methodOf } from '../../../code/origin.js';
import { optionsOf } from '../../../code/read.js';
import { schemaOf } from '../../../code/schema/index.js';
import { pathOf } from '../../../code/summary/flow.js';
import type { Value } from '../../../code/value.js';
import { propertiesOf } from '../../../model/schema.js';
import { option } from '../../kit/options.js';

const VERDICT = /approv|confirm|accept|reject|consent|decision|proceed/i;

function isFromCaller(value: Value): boolean {
  return pathOf(value).root.kind === 'parameter';
}

export function isSuspension(value: Value): boolean {
  return (
    value.kind === 'call' &&
    methodOf(value) === 'suspend' &&
    optionsOf(value.callee).some(isFromCaller)
  );
}

export function isResumeData(value: Value): boolean {
  return value.kind === 'member' && value.name === 'resumeData' && isFromCaller(value);
}

/** A field of `resumeData`. The whole is no answer, since it is there after a no as well. */
export function isAnswer(value: Value): boolean {
  return value.kind === 'member' && optionsOf(value.of).some(isResumeData);
}

/** Whether a tool or step pauses for a yes or no, rather than for missing input. */
export function awaitsVerdict(definition: Value): boolean {
  const schema = option(definition, 'resumeSchema');
  const fields = [...propertiesOf(schema && schemaOf(schema)?.json)];
  return (
    fields.length === 0 ||
    fields.some(([name, { type }]) => type === 'boolean' || VERDICT.test(name))
  );
}
