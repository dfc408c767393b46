import type { Equality } from './value.js';

type Constant = string | number | boolean | null | undefined;

export function areEqual(one: Constant, other: Constant, { strict, loose }: Equality): boolean {
  if (strict || one === other) return one === other;
  if ((one ?? null) === null || (other ?? null) === null) return (one ?? null) === (other ?? null);
  const hasText = typeof one === 'string' || typeof other === 'string';
  const converts = loose === 'typescript' || (loose === 'python' && !hasText);
  return converts && typeof one !== typeof other && Number(one) === Number(other);
}
