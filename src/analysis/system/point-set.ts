import type { Point } from './graph.js';

const SPARSE_UP_TO = 64;

/** Most live ranges are a few points long and some span the system, so it starts as a set and grows into a bitmap. */
export class PointSet {
  private sparse = new Set<number>();
  private dense?: Uint8Array;

  constructor(private readonly capacity: number) {}

  get isSmall(): boolean {
    return this.dense === undefined;
  }

  has({ id }: Point): boolean {
    return this.dense ? this.dense[id] === 1 : this.sparse.has(id);
  }

  /** Whether the point is new. */
  add(point: Point): boolean {
    if (this.has(point)) return false;
    if (this.dense === undefined && this.sparse.size === SPARSE_UP_TO) {
      this.dense = new Uint8Array(this.capacity);
      for (const id of this.sparse) this.dense[id] = 1;
      this.sparse = new Set();
    }
    if (this.dense) this.dense[point.id] = 1;
    else this.sparse.add(point.id);
    return true;
  }
}
