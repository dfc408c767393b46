// The fingerprint by which GitHub code scanning follows an alert, as its upload action computes it.
// With any other value the action warns, and the alerts that it fingerprinted before would be opened afresh.

const WINDOW = 100;
const BASE = 37n;
const END_OF_FILE = '\uffff';

/** For each line of a text: a hash of the 100 characters from its start, less blanks, and which such line it is. */
export function lineHasher(text: string): (line: number) => string | undefined {
  const dense = text.replace(/\r\n?/g, '\n').replace(/[ \t]/g, '') + END_OF_FILE;
  const counts = new Map<string, number>();
  const lines: { window: string; count: number }[] = [];
  let start = 0;
  do {
    const window = dense.slice(start, start + WINDOW);
    const count = (counts.get(window) ?? 0) + 1;
    counts.set(window, count);
    lines.push({ window, count });
    start = dense.indexOf('\n', start) + 1;
  } while (start > 0);
  return (line) => {
    const found = lines[line - 1];
    return found && `${hashOf(found.window)}:${String(found.count)}`;
  };
}

function hashOf(window: string): string {
  let hash = 0n;
  for (let index = 0; index < WINDOW; index++)
    hash = BigInt.asUintN(64, hash * BASE + BigInt(window.charCodeAt(index) || 0));
  return hash.toString(16);
}
