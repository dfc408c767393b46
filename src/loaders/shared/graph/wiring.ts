import type { Span } from '../../../model/span.js';
import { depthsOf, leadsDeeper, type Successors } from './order.js';

/** An edge as an editor draws it: from one of a node's outputs. An output with several fans out. */
export interface Wire {
  readonly from: string;
  readonly output: string;
  readonly to: string;
  readonly span: Span;
}

/** The shape of a drawn graph, before anything is known of what its nodes do. */
export class Wiring {
  readonly successors: Successors;
  readonly depths: ReadonlyMap<string, number>;
  /** The wires that close a loop. */
  private readonly loops: readonly Wire[];
  private readonly outgoing = new Map<string, Map<string, Map<string, Wire>>>();
  private readonly incoming = new Map<string, Wire[]>();

  /** A wire from an unknown node is dropped. One to an unknown node is kept, to be reported. */
  constructor(ids: Iterable<string>, wires: readonly Wire[], starts: readonly string[]) {
    for (const id of ids) {
      this.outgoing.set(id, new Map());
      this.incoming.set(id, []);
    }
    for (const wire of wires) {
      const outputs = this.outgoing.get(wire.from);
      if (!outputs) continue;
      const targets = outputs.get(wire.output) ?? new Map<string, Wire>();
      outputs.set(wire.output, targets.set(wire.to, wire));
      this.incoming.get(wire.to)?.push(wire);
    }
    this.successors = new Map(
      [...this.outgoing.keys()].map((id) => [id, this.from(id).map(({ to }) => to)]),
    );
    this.depths = depthsOf(this.successors, starts);
    this.loops = [...this.incoming.values()]
      .flat()
      .filter(({ from, to }) => !leadsDeeper(this.depths, from, to));
  }

  /** The outputs of a node that have a wire. */
  outputs(id: string): string[] {
    return [...(this.outgoing.get(id)?.keys() ?? [])];
  }

  /** The wires that leave one output, or any. */
  from(id: string, output?: string): Wire[] {
    const outputs = output === undefined ? this.outputs(id) : [output];
    return outputs.flatMap((name) => [...(this.outgoing.get(id)?.get(name)?.values() ?? [])]);
  }

  into(id: string): readonly Wire[] {
    return this.incoming.get(id) ?? [];
  }

  /** Whether the nodes all lie, by their depth, between the head and the end of one loop. */
  mayShareLoop(...ids: string[]): boolean {
    const depthOf = (id: string): number => this.depths.get(id) ?? -1;
    return this.loops.some(({ from, to }) =>
      ids.every((id) => depthOf(to) <= depthOf(id) && depthOf(id) <= depthOf(from)),
    );
  }

  /** The targets of each output that has several. */
  fanOuts(): string[][] {
    return [...this.outgoing.values()].flatMap((outputs) =>
      [...outputs.values()].filter(({ size }) => size > 1).map((targets) => [...targets.keys()]),
    );
  }
}
