import fc from 'fast-check';
import { expect, test } from 'vitest';
import { layOut } from '../../src/report/diagram/layout.js';

const pairs = fc.array(fc.tuple(fc.nat(9), fc.nat(9)), { maxLength: 25, size: 'max' });

test('any graph is laid out, with loops, repeated edges and loose vertices', () => {
  const vertices = Array.from({ length: 10 }, (_, index) => ({ id: `v${index}` }));
  const property = fc.property(pairs, fc.constantFrom('workflow', 'agents'), (links, kind) => {
    const edges = links.map(([from, to]) => ({ from: vertices[from], to: vertices[to] }));
    const { boxes, lines } = layOut({ kind, vertices, edges }, () => ({ width: 80, height: 40 }));
    const points = [...boxes, ...lines.flatMap((line) => line.points)];
    expect(points.filter(({ x, y }) => !Number.isFinite(x + y))).toEqual([]);
    expect(new Set(boxes.map(({ x, y }) => `${x} ${y}`)).size).toBe(vertices.length);
    expect(lines.filter((line) => line.points.length >= 2)).toHaveLength(edges.length);
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});
