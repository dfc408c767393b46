import { keyOfAtom } from '../logic/atoms.js';
import type { Point } from '../system/graph.js';
import type { PointSet } from '../system/point-set.js';
import { perishablesOf } from './forget.js';
import type { Control } from './schedule.js';
import type { Slice } from './slice.js';
import { keyOfHeld, keyOfState, type State } from './state.js';
import { blankState } from './transfer.js';

export interface KnownState extends State {
  readonly id: number;
  /** Where each perishable part of it is live. Outside any of these, it must be pruned. */
  readonly ranges: readonly PointSet[];
}

const MASK_BITS = 31;
/** When joining: how many states with different knowledge one point keeps apart. */
const MAX_KEPT_APART = 12;

/** The states that one search has met, and where. */
export class StateTable {
  private readonly states = new Map<string, KnownState>();
  /** Most slices have a handful of states and no fork, so one bit per state serves each point. */
  private readonly masks: Int32Array;
  private readonly others = new Set<string>();
  private readonly joined = new Map<string, Map<string, State>>();

  constructor(private readonly slice: Slice) {
    this.masks = new Int32Array(slice.system.points.length);
  }

  intern(state: State): KnownState {
    const key = keyOfState(state);
    let known = this.states.get(key);
    if (known === undefined) {
      const { knowledge, automata, carriers } = state;
      const facts = [...new Map(state.facts.map((held) => [keyOfHeld(held), held])).values()];
      const ranges = perishablesOf(this.slice, state).map((term) =>
        this.slice.system.data.liveRange(term),
      );
      known = { knowledge, facts, automata, carriers, id: this.states.size, ranges };
      this.states.set(key, known);
    }
    return known;
  }

  wasVisited(point: Point, control: Control, state: KnownState): boolean {
    if (control.id === 0 && state.id < MASK_BITS)
      return ((this.masks[point.id] ?? 0) & (1 << state.id)) !== 0;
    return this.others.has(keyOfVisit(point, control, state));
  }

  markVisited(point: Point, control: Control, state: KnownState): void {
    if (control.id === 0 && state.id < MASK_BITS)
      this.masks[point.id] = (this.masks[point.id] ?? 0) | (1 << state.id);
    else this.others.add(keyOfVisit(point, control, state));
  }

  /** Keeps only the facts that every state with the same knowledge has had here. */
  join(point: Point, control: Control, arrived: KnownState): KnownState {
    const { conflicts } = this.slice;
    const justJoined = point.into.some(
      ({ serial }) => serial?.kind === 'join' && conflicts.forks.has(serial.fork),
    );
    if (justJoined || conflicts.surround(point.branch)) return this.intern(blankState(this.slice));
    const place = `${String(point.id)} ${String(control.id)}`;
    const kept = this.joined.get(place) ?? new Map<string, State>();
    this.joined.set(place, kept);
    const keyOf = ({ knowledge }: State): string => knowledge.map(keyOfAtom).join('&');
    const state =
      kept.has(keyOf(arrived)) || kept.size < MAX_KEPT_APART
        ? arrived
        : { ...arrived, knowledge: [] };
    const earlier = kept.get(keyOf(state));
    const shared = new Set((earlier ?? state).facts.map(keyOfHeld));
    const result = this.intern({
      ...state,
      facts: state.facts.filter((held) => shared.has(keyOfHeld(held))),
    });
    kept.set(keyOf(state), result);
    return result;
  }
}

function keyOfVisit(point: Point, control: Control, state: KnownState): string {
  return `${String(point.id)} ${String(control.id)} ${String(state.id)}`;
}
