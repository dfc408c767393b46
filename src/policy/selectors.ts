import type Picomatch from 'picomatch';
import type { Effect } from '../model/effect.js';
import type { ToolSelector } from '../model/invariant.js';
import { lazyModule } from '../source/lazy.js';
import { matchesWildcards } from '../source/wildcards.js';

const picomatch = lazyModule<typeof Picomatch>('picomatch');
const matchers = new Map<string, (name: string) => boolean>();

export function isGlob(pattern: string): boolean {
  return /[*?[{]/.test(pattern);
}

export function matchesName(pattern: string, name: string): boolean {
  if (pattern === name) return true;
  if (!isGlob(pattern)) return false;
  if (!/[?[{]/.test(pattern)) return matchesWildcards(pattern, name);
  let matches = matchers.get(pattern);
  if (matches === undefined) {
    // Tool names are not paths, so `*` must cross slashes and match a leading dot.
    matches = picomatch()(pattern, { bash: true, dot: true, nonegate: true, noextglob: true });
    matchers.set(pattern, matches);
  }
  return matches(name);
}

export function selects(selector: ToolSelector, name: string, effect: Effect): boolean {
  const listed =
    selector.effects.includes(effect) ||
    selector.patterns.some((pattern) => matchesName(pattern, name));
  return listed !== selector.except;
}
