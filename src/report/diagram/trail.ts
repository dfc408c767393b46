import type { Subject } from '../../model/finding.js';
import type { Files, Region } from '../../source/files.js';
import { MultiMap } from '../../util/multi-map.js';
import type { ReportedStep } from '../report.js';
import type { Diagram, Vertex } from './diagram.js';

interface Candidate {
  readonly vertex: Vertex;
  readonly diagram: Diagram;
  readonly places: readonly Region[];
  /** Names of the agents and nodes that can call it. */
  readonly users: ReadonlySet<string>;
}

type Mention = Subject & Partial<Region>;

const ROLES = ['node', 'agent', 'tool'] as const;

/** Finds the vertices that a run passes. Names can repeat, so place and company decide among them. */
export class Trails {
  readonly #candidates: ReadonlyMap<string, ReadonlyMap<string | undefined, Candidate[]>>;

  constructor(diagrams: readonly Diagram[], files: Files) {
    const candidates = diagrams.flatMap((diagram) => {
      const arriving = MultiMap.groupBy(diagram.edges, ({ to }) => to);
      return diagram.vertices.map((vertex) => ({
        vertex,
        diagram,
        places: vertex.spans.map((span) => files.locate(span)),
        users: new Set(
          arriving
            .of(vertex)
            .filter(({ kind }) => kind === 'use')
            .flatMap(({ from }) => Object.values(from.names)),
        ),
      }));
    });
    this.#candidates = new Map(
      ROLES.map((role) => [role, MultiMap.groupBy(candidates, ({ vertex }) => vertex.names[role])]),
    );
  }

  /** For each step, the vertices that it concerns. With no steps, those of the subject. */
  follow(subject: Mention, witness: readonly ReportedStep[]): Vertex[][] {
    const mentions: readonly Mention[] = witness.length > 0 ? witness : [subject];
    const title = subject.workflow ?? mentions[0]?.agent;
    let current: Diagram | undefined;
    return mentions.map((mention) =>
      ROLES.flatMap((kind) => {
        const name = mention[kind];
        const named = name === undefined ? [] : (this.#candidates.get(kind)?.get(name) ?? []);
        // Only a node leads into another diagram. What it runs is drawn beside it, or not at all.
        const near =
          kind === 'node' || !current ? named : named.filter(({ diagram }) => diagram === current);
        const best = highest(near, (candidate) => {
          const inDiagram = current
            ? candidate.diagram === current
            : candidate.diagram.title === title;
          return 2 * Number(inDiagram) + fit(candidate, mention);
        });
        current = best?.diagram ?? current;
        return best ? [best.vertex] : [];
      }),
    );
  }
}

function fit({ vertex, places, users }: Candidate, { file, line, agent, node }: Mention): number {
  const inFile = places.filter((place) => place.file === file);
  const used = [agent, node].some(
    (user) => user !== undefined && (users.has(user) || vertex.names.node === user),
  );
  return (
    4 * Number(used) +
    3 * Number(inFile.some((place) => place.line === line)) +
    Number(inFile.length > 0)
  );
}

function highest<T>(items: readonly T[], scoreOf: (item: T) => number): T | undefined {
  let best: { item: T; score: number } | undefined;
  for (const item of items) {
    const score = scoreOf(item);
    if (!best || score > best.score) best = { item, score };
  }
  return best?.item;
}
