// The policy is written line by line, since its comments matter as much as its data.
import { printable } from '../printable.js';

export function section(key: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [`${key}:`, ...indented(lines)] : [];
}

export function indented(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

export function scalar(text: string): string {
  const plain = /^[a-z_][\w./-]*$/i.test(text) && !/^(?:true|false|null)$/i.test(text);
  return plain ? text : JSON.stringify(text);
}

/** YAML allows neither non-characters nor half a surrogate pair, even in a comment. */
export function comment(text: string): string {
  return `# ${printable(text).replace(/[\p{Cs}\ufeff\ufffe\uffff]/gu, '\ufffd')}`;
}
