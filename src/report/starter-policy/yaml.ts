// The policy is written line by line, since its comments matter as much as its data.
import { printable } from '../printable.js';

/** A name that a key of `tools` matches as it stands: no glob, and no scope. */
export const LITERAL_NAME = /^[^*?[{/\p{C}]+$/u;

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

/** A condition is left unquoted where YAML reads it as it stands. */
export function conditionScalar(text: string): string {
  return /^\$[\w $.()'=!<>&|+*/%-]*$/.test(text) ? text : JSON.stringify(text);
}

/** YAML allows neither non-characters nor half a surrogate pair, even in a comment. */
export function comment(text: string): string {
  return `# ${printable(text).replace(/[\p{Cs}\ufeff\ufffe\uffff]/gu, '\ufffd')}`;
}
