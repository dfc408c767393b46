export type Language = 'typescript' | 'python';

export function languageOf(path: string): Language | undefined {
  if (/\.py$/i.test(path)) return 'python';
  return /\.([cm]?[jt]s|[jt]sx)$/i.test(path) && !/\.d\.[cm]?ts$/i.test(path)
    ? 'typescript'
    : undefined;
}
