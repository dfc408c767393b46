import type * as Dagre from '@dagrejs/dagre';
import { lazyModule } from '../../source/lazy.js';
import { groupBy } from '../collections.js';
import type { Diagram, Edge, Vertex } from './diagram.js';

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

const dagre = lazyModule<typeof Dagre>('@dagrejs/dagre');

const MARGIN = 16;
const GAP = 20;
const ROW_GAP = 40;
const ROW_LENGTH = 4;
// Layered layout takes more than linear time, above all on edges that skip many layers.
const MAX_LAYERED_PARTS = 1200;

export function layOut(diagram: Diagram, measure: Measure): Layout {
  const { vertices, edges } = diagram;
  const layered = edges.length > 0 && vertices.length + edges.length <= MAX_LAYERED_PARTS;
  return layered ? inLayers(diagram, measure) : inRows(diagram, measure);
}

function inLayers({ kind, vertices, edges }: Diagram, measure: Measure): Layout {
  const graph = new (dagre().graphlib.Graph)<Dagre.GraphLabel, Dagre.NodeLabel, Dagre.EdgeLabel>({
    multigraph: true,
  });
  const across = kind === 'agents';
  const label: Dagre.GraphLabel = {
    rankdir: across ? 'LR' : 'TB',
    nodesep: across ? GAP / 2 : GAP,
    ranksep: across ? 2 * ROW_GAP : ROW_GAP,
    marginx: MARGIN,
    marginy: MARGIN,
  };
  graph.setGraph(label);
  const boxes = vertices.map((vertex) => ({ vertex, x: 0, y: 0, ...measure(vertex) }));
  const lines = edges.map((edge) => ({ edge, points: [] as Point[] }));
  // The library writes its results into the objects that it is given.
  for (const box of boxes) graph.setNode(box.vertex.id, box);
  lines.forEach((line, index) =>
    graph.setEdge(line.edge.from.id, line.edge.to.id, line, String(index)),
  );
  dagre().layout(graph);
  return { width: label.width ?? 0, height: label.height ?? 0, boxes, lines };
}

/** A plain grid, in the order of the source, with straight edges. */
function inRows({ vertices, edges }: Diagram, measure: Measure): Layout {
  const sized = vertices.map((vertex, index) => ({ vertex, index, ...measure(vertex) }));
  const cell = sized.reduce((widest, { width }) => Math.max(widest, width), 0) + GAP;
  const boxes = new Map<Vertex, Layout['boxes'][number]>();
  const gap = edges.length > 0 ? ROW_GAP : GAP;
  let top = MARGIN;
  for (const row of groupBy(sized, ({ index }) => Math.floor(index / ROW_LENGTH)).values()) {
    const height = Math.max(...row.map((box) => box.height));
    row.forEach((box, column) => {
      boxes.set(box.vertex, { ...box, x: MARGIN + cell * (column + 0.5), y: top + height / 2 });
    });
    top += height + gap;
  }
  const lines = edges.flatMap((edge) => {
    const [from, to] = [boxes.get(edge.from), boxes.get(edge.to)];
    return from && to ? [{ edge, points: [border(from, to), border(to, from)] }] : [];
  });
  const width = 2 * MARGIN + cell * Math.min(ROW_LENGTH, vertices.length);
  return { width, height: top - gap + MARGIN, boxes: [...boxes.values()], lines };
}

/** Where the line from a box's centre towards a point leaves the box. */
function border({ x, y, width, height }: Point & Size, towards: Point): Point {
  const [dx, dy] = [towards.x - x, towards.y - y];
  const share = Math.min(1, width / 2 / Math.abs(dx), height / 2 / Math.abs(dy));
  return { x: x + dx * share, y: y + dy * share };
}
