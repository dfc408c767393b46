import { subtermsOf, type Term, type Variable } from '../logic/terms.js';
import type { Barrier } from '../system/graph.js';

/** What a search left out that let it find a run which cannot happen. */
export class Blame {
  readonly variables = new Set<Variable>();
  readonly values = new Set<string>();
  readonly barriers = new Set<Barrier>();

  addTerms(terms: readonly Term[]): this {
    for (const part of terms.flatMap(subtermsOf)) {
      if (part.kind === 'variable') this.variables.add(part);
      else if (part.kind === 'fact') this.values.add(part.name);
    }
    return this;
  }

  addBarriers(barriers: readonly Barrier[]): this {
    for (const barrier of barriers) this.barriers.add(barrier);
    return this;
  }
}
