import { lazyModule } from '../../source/lazy.js';
import { MultiMap } from '../../util/multi-map.js';
import type { Diagram, Edge, Vertex } from './diagram.js';
import { ranksOf } from './ranks.js';

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** A box's point is its centre. */
export interface Layout extends Size {
  readonly boxes: readonly (Point & Size & { readonly vertex: Vertex })[];
  readonly lines: readonly { readonly edge: Edge; readonly points: readonly Point[] }[];
}

type Measure = (vertex: Vertex) => Size;

// The part of the library that is used. Its own declarations do not resolve as an ES module's.
interface Dagre {
  readonly Graph: new (options: { multigraph: boolean }) => {
    setGraph(settings: object): void;
    setNode(id: string, box: Point & Size): void;
    setEdge(from: string, to: string, line: { points: Point[] }, name: string): void;
  };
  layout(graph: object): void;
}

const dagre = lazyModule<Dagre>('@dagrejs/dagre');

const MARGIN = 16;
const GAP = 20;
const ROW_GAP = 40;
const ROW_LENGTH = 4;
// The library's time grows faster than the number of vertices and of layers that edges cross.
const MAX_ROUTED_SIZE = 1500;

export function layOut(diagram: Diagram, measure: Measure): Layout {
  const { vertices, edges } = diagram;
  const ranks = ranksOf(diagram);
  const rankOf = (vertex: Vertex): number => ranks.get(vertex) ?? 0;
  const size = edges.reduce(
    (sum, { from, to }) => sum + Math.abs(rankOf(to) - rankOf(from)),
    vertices.length,
  );
  const routed = edges.length > 0 && size <= MAX_ROUTED_SIZE;
  return routed ? withRoutedEdges(diagram, measure) : inRows(diagram, measure, rankOf);
}

function withRoutedEdges({ kind, vertices, edges }: Diagram, measure: Measure): Layout {
  const graph = new (dagre().Graph)({
    multigraph: true,
  });
  const across = kind === 'agents';
  const page = {
    width: 0,
    height: 0,
    rankdir: across ? 'LR' : 'TB',
    nodesep: across ? GAP / 2 : GAP,
    ranksep: across ? 2 * ROW_GAP : ROW_GAP,
    marginx: MARGIN,
    marginy: MARGIN,
  };
  graph.setGraph(page);
  const boxes = vertices.map((vertex) => ({ vertex, x: 0, y: 0, ...measure(vertex) }));
  const lines = edges.map((edge) => ({ edge, points: [] as Point[] }));
  // The library writes its results into the objects that it is given.
  for (const box of boxes) graph.setNode(box.vertex.id, box);
  lines.forEach((line, index) =>
    graph.setEdge(line.edge.from.id, line.edge.to.id, line, String(index)),
  );
  dagre().layout(graph);
  return { width: page.width, height: page.height, boxes, lines };
}

/** Layer by layer, with no effort to keep edges from crossing. */
function inRows(
  { vertices, edges }: Diagram,
  measure: Measure,
  rankOf: (vertex: Vertex) => number,
): Layout {
  const boxes = new Map(
    vertices.map((vertex) => [vertex, { vertex, x: 0, y: 0, ...measure(vertex) }]),
  );
  const all = [...boxes.values()];
  const cell = all.reduce((widest, { width }) => Math.max(widest, width), 0) + GAP;
  const layers = MultiMap.groupBy(
    all.toSorted((a, b) => rankOf(a.vertex) - rankOf(b.vertex)),
    ({ vertex }) => rankOf(vertex),
  );
  const gap = edges.length > 0 ? ROW_GAP : GAP;
  let top = MARGIN;
  let right = 0;
  for (const row of [...layers.values()].flatMap(rowsOf)) {
    const height = Math.max(...row.map((box) => box.height));
    row.forEach((box, column) =>
      Object.assign(box, { x: MARGIN + cell * (column + 0.5), y: top + height / 2 }),
    );
    top += height + gap;
    right = Math.max(right, MARGIN + cell * row.length);
  }
  const lines = edges.flatMap((edge) => {
    const [from, to] = [boxes.get(edge.from), boxes.get(edge.to)];
    if (!from || !to) return [];
    // An edge that does not lead to the next layer goes round by the side, clear of the boxes between.
    const direct = rankOf(edge.to) === rankOf(edge.from) + 1;
    const bends = direct
      ? []
      : [from, to].map(({ y }, end) => ({ x: right + ROW_GAP, y: y + (end ? -GAP : GAP) / 2 }));
    return [
      { edge, points: [border(from, bends[0] ?? to), ...bends, border(to, bends[1] ?? from)] },
    ];
  });
  return { width: right + gap + MARGIN, height: top - gap + MARGIN, boxes: all, lines };
}

function rowsOf<T>(layer: readonly T[]): T[][] {
  return Array.from({ length: Math.ceil(layer.length / ROW_LENGTH) }, (_, row) =>
    layer.slice(row * ROW_LENGTH, (row + 1) * ROW_LENGTH),
  );
}

/** Where the line from a box's centre towards a point leaves the box. */
function border({ x, y, width, height }: Point & Size, towards: Point): Point {
  const [dx, dy] = [towards.x - x, towards.y - y];
  const share = Math.min(1, width / 2 / Math.abs(dx), height / 2 / Math.abs(dy));
  return { x: x + dx * share, y: y + dy * share };
}
