import type { ClassValue } from '../value.js';

/** The class and its ancestors in the project, nearest first. */
export function lineageOf(type: ClassValue): ClassValue[] {
  const lineage = new Set([type]);
  for (const { bases } of lineage)
    for (const base of bases) if (base.kind === 'class') lineage.add(base);
  return [...lineage];
}

export function isEnum({ bases }: ClassValue): boolean {
  return bases.some((base) => base.kind === 'external' && base.path.at(-1)?.endsWith('Enum'));
}
