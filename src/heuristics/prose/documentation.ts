import type { Text } from '../../model/text.js';

/** A coding agent's memory file, which mostly describes the repository and the product in it. */
export function isDocumentation({ span }: Text): boolean {
  return /(?:^|\/)(?:CLAUDE|AGENTS|GEMINI)(?:\.local)?\.md$/.test(span.file);
}
