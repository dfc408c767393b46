/** A stretch of a text that must not be shown. */
export interface Secret {
  readonly start: number;
  readonly end: number;
  /** Its value is a secret wherever else it turns up. Others are too ordinary for that, as `key: "name"` is. */
  readonly spreads: boolean;
}

/** One asterisk for each code unit, so that lines and columns stay as they are. */
export function blankOut(text: string, secrets: readonly Secret[]): string {
  let shown = '';
  let reached = 0;
  for (const { start, end } of secrets.toSorted((a, b) => a.start - b.start)) {
    const from = Math.max(start, reached);
    if (end <= from) continue;
    shown += text.slice(reached, from) + text.slice(from, end).replace(/[^\r\n]/g, '*');
    reached = end;
  }
  return shown + text.slice(reached);
}
