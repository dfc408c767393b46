import { getOrCreate } from './maps.js';

const serials = new WeakMap<object, number>();
let lastSerial = 0;

/** A number of its own for each object. */
export function serialOf(thing: object): string {
  return String(getOrCreate(serials, thing, () => ++lastSerial));
}
