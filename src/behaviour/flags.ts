import type { Filter } from '../libraries/query.js';
import type { Flag, Lifetime } from '../model/behaviour.js';
import { getOrCreate } from '../util/maps.js';
import { serialOf } from '../util/serials.js';
import { nameOfPlace, type Place } from './places.js';
import type { Test } from './terms.js';

/** A flag, with the test of a place that it stands for. */
export interface Facet {
  readonly flag: Flag;
  readonly place: Place;
  readonly test: Test;
  /** How many writes lie between it and a test that the code makes. */
  readonly depth: number;
}

/** A conditional update has taken a row out of its own filter. */
export interface Spent {
  readonly flag: Flag;
  readonly store: string;
  readonly field: string;
  /** The part of the filter that is about the field. */
  readonly filter: Filter;
}

/** The flags of the whole project. State is followed only through the tests that some code makes of it. */
export class Flags {
  readonly facets: Facet[] = [];
  readonly spent: Spent[] = [];
  private readonly byKey = new Map<string, Flag>();

  ofTest(place: Place, test: Test, depth: number, parts: () => Lifetime): Flag {
    const asked = test.kind === 'is' ? test.kind : Object.values(test).map(String).join();
    const key = JSON.stringify([
      serialOf(place.root),
      place.path.map(({ shape }) => shape),
      asked,
      test.kind === 'equals' && typeof test.value,
    ]);
    return getOrCreate(this.byKey, key, () => {
      const flag = this.create(nameOfPlace(place), parts());
      this.facets.push({ flag, place, test, depth });
      return flag;
    });
  }

  ofUpdate(store: string, field: string, filter: Filter, signature: string): Flag {
    return getOrCreate(this.byKey, JSON.stringify([store, field, signature]), () => {
      const flag = this.create(field, {
        lifetime: 'store',
        assumes: [
          `nothing but the agent's tools sets ${field} back, and the update is not rolled back`,
        ],
      });
      this.spent.push({ flag, store, field, filter });
      return flag;
    });
  }

  private create(name: string, parts: Lifetime): Flag {
    // No fact of a policy has a space in its name.
    return { id: `flag ${String(this.byKey.size)}`, name, outside: [], ...parts };
  }
}
