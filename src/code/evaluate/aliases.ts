import { getOrCreate } from '../../util/maps.js';
import { presentOptionsOf } from '../read.js';
import type { Cell, Value } from '../value.js';

const aliases = new WeakMap<Value, Cell[]>();

/** Remembers a variable or field through which a value was read, since a policy names values by such paths. */
export function noteAlias(value: Value, cell: Cell): void {
  if (value.kind === 'literal' || value.kind === 'external' || value.kind === 'function') return;
  for (const one of value.kind === 'union' ? [value, ...presentOptionsOf(value)] : [value]) {
    const cells = getOrCreate(aliases, one, () => []);
    if (!cells.some(({ holder, key }) => holder === cell.holder && key === cell.key))
      cells.push(cell);
  }
}

export function aliasesOf(value: Value): readonly Cell[] {
  return aliases.get(value) ?? [];
}
