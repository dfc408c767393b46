/** As `major.minor.patch`, without a pre-release tag. */
export function pinned(version: string | undefined): string | undefined {
  const numbers = /^v?(\d+)(?:\.(\d+))?(?:\.(\d+))?/.exec(version ?? '');
  if (!numbers) return undefined;
  const [, major = '0', minor = '0', patch = '0'] = numbers;
  return [major, minor, patch].map(Number).join('.');
}

/** Reads npm ranges and Python requirements alike. With no lower bound, the version is unknown. */
export function lowestAllowed(range: string): string | undefined {
  const bounds = [...range.matchAll(/([<>=!~^]{0,3}) ?(v?\d[\w.*+-]*)/g)];
  return pinned(bounds.find(([, operator = '']) => !/[<!]/.test(operator))?.[2]);
}
