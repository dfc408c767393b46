import { describe, expect, it } from 'vitest';
import { findJoins } from '../../../src/loaders/shared/graph/joins.js';
import { depthsOf } from '../../../src/loaders/shared/graph/order.js';

/** Nodes are letters, and capitals wait for their branches. The fan-out is at `f`. */
function joinsOf(edges: string) {
  const successors = new Map<string, string[]>();
  for (const [from, to] of edges.split(' ')) {
    successors.set(from, [...(successors.get(from) ?? []), to]);
    if (!successors.has(to)) successors.set(to, []);
  }
  const depths = depthsOf(successors, [edges[0]]);
  const waits = (id) => id === id.toUpperCase();
  return findJoins({ successors, depths, waits }, 'f', successors.get('f'));
}

describe('findJoins', () => {
  it.each([
    ['a diamond', 'fa fb aM bM MN', { branches: ['a', 'b'], join: 'M' }],
    ['branches of unequal length', 'fa fM ab bM', { branches: ['M', 'a'], join: 'M' }],
    ['branches that never meet', 'fa fb', { branches: ['a', 'b'] }],
    ['a shared node that does not wait', 'fa fb ac bc', { branches: ['a', 'b'] }],
    ['branches that return to a loop', 'lf fa fb al', { branches: ['a', 'b'], join: 'l' }],
    [
      'two that meet before the third',
      'fa fb fc aM bM MN cN',
      { branches: ['c', { branches: ['a', 'b'], join: 'M' }], join: 'N' },
    ],
    [
      'a branch that goes its own way',
      'fa fb fc aM bM',
      { branches: [{ branches: ['a', 'b'], join: 'M' }, 'c'] },
    ],
  ])('reads %s', (_, edges, expected) => {
    expect(joinsOf(edges)).toEqual(expected);
  });

  it('orders a chain far longer than the call stack', () => {
    const ids = Array.from({ length: 30_000 }, (_, index) => String(index));
    const depths = depthsOf(new Map(ids.map((id) => [id, [String(Number(id) + 1)]])), ['0']);
    expect(depths.get('29999')).toBe(29_999);
  });
});
