import type { Span } from '../../model/span.js';
import { optionsOf, stringOf } from '../read.js';
import type { ListValue, RecordValue, StateValue, Value } from '../value.js';
import type { Run } from './run.js';

export function stateValue(name: string, initial: Value, span: Span): StateValue {
  return { kind: 'state', name, initial, span };
}

/** A visit looks for constructions and so keeps numbers and names. A summary must trust neither. */
function isFlag(run: Run, value: Value): boolean {
  if (value.kind === 'list') return value.items.length === 0;
  if (run.mode !== 'summary') return value.kind === 'literal' && typeof value.value !== 'number';
  if (value.kind === 'string') return isWord(value);
  return ['literal', 'parameter', 'operation', 'unknown', 'member', 'state'].includes(value.kind);
}

/** A flag that some function assigns need not hold its first value when this one runs. */
export function readShared(
  run: Run,
  holder: object,
  kind: 'variables' | 'fields',
  name: string,
  value: Value,
  span: Span,
): Value {
  if (!run.mayHaveChanged(holder) || !run.engine.modules.changed[kind].has(name)) return value;
  if (kind === 'fields' && isLabel(run, name, value)) return value;
  const options = optionsOf(value);
  const isState = options.every((option) => isFlag(run, option)) && options.some(isPlaceholder);
  return isState ? stateValue(name, value, span) : value;
}

/** A string that could be a status, and is not prose. */
export function isWord(value: Value): boolean {
  return value.kind === 'string' && !/\s/.test(stringOf(value) ?? ' ');
}

const LABELS = new Set(['name', 'id', 'type', 'role', 'description', 'model']);

/** Changed fields are known only by name, and some names are assigned somewhere in every project. */
function isLabel(run: Run, name: string, value: Value): boolean {
  return (
    Boolean(stringOf(value)) &&
    (LABELS.has(name) || !run.engine.modules.changesField(value.span.file, name))
  );
}

function isPlaceholder({ kind }: Value): boolean {
  return kind === 'literal' || kind === 'string' || kind === 'list';
}

/** Whether other runs may have added to it or taken from it. */
export function isChanging(run: Run, container: ListValue | RecordValue): boolean {
  const holder = container.kind === 'list' ? container : container.fields;
  return run.isShared(holder) && run.engine.modules.changed.containers.has(container.name ?? '');
}

/** What to read in place of a container that is empty only until some function fills it. */
export function currentContents(run: Run, value: Value): Value {
  if (value.kind !== 'list' && (value.kind !== 'record' || value.instanceOf)) return value;
  const size = value.kind === 'list' ? value.items.length : value.fields.size + value.rest.length;
  return size === 0 && isChanging(run, value)
    ? stateValue(value.name ?? '', value, value.span)
    : value;
}

export function noteWrite(run: Run, target: Value, value: Value, span: Span): void {
  run.emit({ kind: 'write', target, value, span, moment: run.moment });
}
