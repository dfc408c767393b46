import { createHash } from 'node:crypto';

/**
 * Each choice is drawn from the seed and its own name, so fixing one leaves the others as they were.
 * An option is `[weight, value]`, a weight alone if its name is its value, or false if it does not apply.
 */
export function choicesOf(seed, fixed) {
  const made = {};

  function draw(name, options) {
    const weighted = Object.entries(options)
      .filter(([, option]) => option)
      .map(([key, option]) => [key, Array.isArray(option) ? option[0] : option]);
    const share = createHash('sha256').update(`${seed} ${name}`).digest().readUInt32BE() / 2 ** 32;
    let left = share * weighted.reduce((sum, [, weight]) => sum + weight, 0);
    return weighted.find(([, weight]) => (left -= weight) < 0)[0];
  }

  function choose(name, options) {
    const key = (made[name] ??= fixed[name] ?? draw(name, options));
    return Array.isArray(options[key]) ? options[key][1] : key;
  }

  const chance = (name, percent) =>
    choose(name, { yes: [percent, true], no: [100 - percent, false] });

  return { made, choose, chance };
}
