import { getOrCreate } from '../../util/maps.js';
import { choose } from '../logic.js';
import { nothing } from '../make.js';
import { slotOf } from '../read.js';
import type { Cell, Item, RecordValue, Slot, Value } from '../value.js';

/** What an object held before any function changed it. */
interface History {
  readonly fields: ReadonlyMap<string, Slot>;
  readonly items: readonly Item[];
  readonly rest?: RecordValue['rest'];
  /** The keys that are assigned. `undefined` stands for one that is computed. */
  readonly keys: Set<string | undefined>;
}

/** The cells that functions change, learnt from their writes as they are evaluated. */
export class Mutations {
  private readonly histories = new WeakMap<object, History>();
  private readonly homes = new WeakMap<object, Value>();

  /** Call it before the write. */
  note({ holder, owner, key }: Cell): void {
    const history = getOrCreate(this.histories, holder, () => ({
      fields: new Map(holder instanceof Map ? holder : []),
      items: holder instanceof Map ? [] : holder.items,
      rest: owner?.kind === 'record' ? [...owner.rest] : undefined,
      keys: new Set<string | undefined>(),
    }));
    history.keys.add(key);
  }

  changes({ holder, key }: Cell): boolean {
    const keys = this.histories.get(holder)?.keys;

    return keys !== undefined && (key === undefined || keys.has(key) || keys.has(undefined));
  }

  /** An object that a function makes and stores in shared state is from then on that part of the state. */
  house(holder: object, home: Value): void {
    if (!this.homes.has(holder)) this.homes.set(holder, home);
  }

  homeOf(holder: object): Value | undefined {
    return this.homes.get(holder);
  }

  /** What the cell holds before any function changes it. Nothing if it is not there. */
  firstOf({ holder, owner, key }: Cell): Value | undefined {
    const history = this.histories.get(holder);
    if (!(holder instanceof Map))
      return history ? { ...holder, items: [...history.items] } : holder;
    const fields = history?.fields ?? holder;
    if (key === undefined)
      return owner?.kind === 'record'
        ? { ...owner, fields: new Map(fields), rest: history?.rest ?? owner.rest }
        : owner;
    const inherited = owner?.kind === 'record' ? slotOf(owner.instanceOf, key) : undefined;
    const spread = owner?.kind === 'record' ? owner.rest.findLast((slot) => !slot.key) : undefined;
    const slot = fields.get(key) ?? inherited;
    const held = slot?.exact ?? slot?.value;
    if (slot && held) return slot.only ? choose(slot.only, held, nothing(slot.span)) : held;
    return spread && { kind: 'member', of: spread.value, name: key, span: spread.span };
  }
}
