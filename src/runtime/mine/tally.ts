const MAX_COUNTEREXAMPLES = 3;

/** In how many runs something held, of those in which it could be tested. */
export interface Support {
  readonly held: number;
  readonly tested: number;
  /** The first few runs in which it did not. */
  readonly counterexamples?: readonly string[];
}

export class Tally implements Support {
  held = 0;
  tested = 0;
  readonly counterexamples: string[] = [];

  add(holds: boolean, trace: string): void {
    this.tested++;
    if (holds) this.held++;
    else if (this.counterexamples.length < MAX_COUNTEREXAMPLES) this.counterexamples.push(trace);
  }

  copy(): Tally {
    return Object.assign(new Tally(), { ...this, counterexamples: [...this.counterexamples] });
  }
}

/** Tests claims that are first thought of in the run where they hold. They have failed in every run before it. */
export class Claims {
  readonly tallies = new Map<string, Tally>();
  private readonly earlier = new Tally();

  get tested(): number {
    return this.earlier.tested;
  }

  add(holding: ReadonlySet<string>, trace: string): void {
    for (const claim of holding) {
      if (!this.tallies.has(claim)) this.tallies.set(claim, this.earlier.copy());
    }
    for (const [claim, tally] of this.tallies) tally.add(holding.has(claim), trace);
    this.earlier.add(false, trace);
  }
}
