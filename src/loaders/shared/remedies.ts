// The code of remedies for frameworks that have no state and no question of their own.
import type { Language } from '../../model/language.js';
import type { Remedies } from '../../model/remedies.js';

export const EMPTY_SET: Readonly<Record<Language, string>> = {
  typescript: 'new Set()',
  python: 'set()',
};

export const ASK_AT_TERMINAL: Readonly<Record<Language, string>> = {
  typescript:
    "start {tool} with `if ((await rl.question('Run {tool}?')) !== 'yes') return 'Declined.';`, where `rl` is an interface from node:readline/promises",
  python: 'start {tool} with `if input("Run {tool}? ") != "yes": return "Declined."`',
};

/** Gates on a set of the checks that have passed. `setUp` says where it is made, and `passed` how a tool reaches it. */
export function gatesOnSet(
  language: Language,
  setUp: string,
  passed = 'passed',
): Pick<Remedies, 'gate' | 'keyedGate'> {
  const isPython = language === 'python';
  const words = (entry: string): string => {
    const test = isPython
      ? `if ${entry} not in ${passed}: return "Not allowed yet."`
      : `if (!${passed}.has(${entry})) return 'Not allowed yet.';`;
    return `${setUp}; add \`${passed}.add(${entry})\` where the check passes; and start {tool} with \`${test}\``;
  };
  return isPython
    ? { gate: words('"{fact}"'), keyedGate: words('("{fact}", {key})') }
    : { gate: words("'{fact}'"), keyedGate: words("'{fact}:' + {key}") };
}
