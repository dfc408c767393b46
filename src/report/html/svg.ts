import { isHighImpact } from '../../model/effect.js';
import { captionOf, type Diagram, type Vertex } from '../diagram/diagram.js';
import { layOut, type Layout, type Point, type Size } from '../diagram/layout.js';
import { printable, shortened } from '../printable.js';
import { widthOf } from '../text/width.js';
import { markup, type Markup } from './markup.js';

// Captions are set in a 12px monospace font, so their size is known without a browser.
const CHARACTER_WIDTH = 7.3;
const LINE_HEIGHT = 16;
const PADDING = 12;
const CAPTION_LENGTH = 36;
const CORNERS = { agent: 4, node: 4, tool: 14, terminal: 14 };
const HEADINGS = { workflow: 'Workflow', agents: 'Agent', tools: 'Tools given to no agent' };

export function drawDiagram(diagram: Diagram): Markup {
  const { width, height, boxes, lines } = layOut(diagram, measure);
  const heading = HEADINGS[diagram.kind];
  return markup`<figure><figcaption><span class="muted">${heading}</span> ${diagram.title}</figcaption>
<svg role="group" aria-label="${heading}: ${diagram.title}" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">
${lines.map(drawLine)}${boxes.map(drawBox)}</svg></figure>
`;
}

function linesOf(vertex: Vertex): string[] {
  return captionOf(vertex).map((line) => shortened(printable(line), CAPTION_LENGTH));
}

function measure(vertex: Vertex): Size {
  const lines = linesOf(vertex);
  return {
    width: Math.max(1, ...lines.map(widthOf)) * CHARACTER_WIDTH + 2 * PADDING,
    height: lines.length * LINE_HEIGHT + PADDING,
  };
}

function drawBox({ vertex, x, y, width, height }: Layout['boxes'][number]): Markup {
  const { id, kind, effect, guards } = vertex;
  const classes = [
    'vertex',
    kind,
    effect && isHighImpact(effect) && 'impact',
    guards.length > 0 && 'guarded',
  ];
  const lines = linesOf(vertex);
  const texts = lines.map((line, index) => {
    const role = index === 0 ? 'name' : index < lines.length - guards.length ? 'detail' : 'guard';
    return markup`<text class="${role}" x="${width / 2}" y="${(index + 1) * LINE_HEIGHT + 2}">${line}</text>`;
  });
  return markup`<g id="${id}" class="${classes.filter(Boolean).join(' ')}" transform="translate(${x - width / 2} ${y - height / 2})"><title>${captionOf(vertex).join(', ')}</title><rect width="${width}" height="${height}" rx="${CORNERS[kind]}"/>${texts}</g>
`;
}

function drawLine({ edge, points }: Layout['lines'][number]): Markup {
  const { from, to, kind, label } = edge;
  const [before, after] = [Math.floor, Math.ceil].map(
    (round) => points[round((points.length - 1) / 2)],
  );
  const middle = before && after && between(before, after);
  const caption = label && middle && markup`<text x="${middle.x}" y="${middle.y}">${label}</text>`;
  return markup`<g class="edge ${kind}" data-from="${from.id}" data-to="${to.id}"><path d="${curveThrough(points)}"/>${caption}</g>
`;
}

function between(a: Point, b: Point): Point {
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 };
}

/** Each inner point bends the curve, which passes halfway between neighbours. */
function curveThrough(points: readonly Point[]): Markup[] {
  return points.map((point, index) => {
    const next = points[index + 1];
    if (index === 0) return markup`M${point.x} ${point.y}`;
    if (!next) return markup`L${point.x} ${point.y}`;
    const end = between(point, next);
    return markup`Q${point.x} ${point.y} ${end.x} ${end.y}`;
  });
}
