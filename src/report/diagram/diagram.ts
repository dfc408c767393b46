import type { Effect } from '../../model/effect.js';
import type { Subject } from '../../model/finding.js';
import type { Span } from '../../model/span.js';

/** One picture: a workflow, agents that hand work to each other, or tools that nothing holds. */
export interface Diagram {
  readonly kind: 'workflow' | 'agents' | 'tools';
  readonly title: string;
  readonly vertices: readonly Vertex[];
  readonly edges: readonly Edge[];
}

export interface Vertex {
  /** Unique across diagrams, and free of the user's text. */
  readonly id: string;
  readonly kind: 'agent' | 'tool' | 'node' | 'terminal';
  /** As a witness names it. A node may also stand for its agent or its one call. */
  readonly names: Pick<Subject, 'node' | 'agent' | 'tool'>;
  readonly title: string;
  readonly detail: string;
  readonly effect?: Effect;
  /** What stands before the call, or that the node asks a person. */
  readonly guards: readonly string[];
  readonly spans: readonly Span[];
}

export interface Edge {
  readonly from: Vertex;
  readonly to: Vertex;
  /** `flow`: the run goes there next. `use`: it can call or run that. */
  readonly kind: 'flow' | 'use';
  readonly label?: string;
}

/** A vertex's lines of text, from the top. */
export function captionOf({ title, detail, guards }: Vertex): string[] {
  return [title, detail, ...guards].filter((line) => line !== '');
}
