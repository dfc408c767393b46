const CODES = { error: '1;31', warning: '1;33', note: '1;36', margin: '1;34', strong: '1' };

type Style = keyof typeof CODES;
export type Paint = (style: Style, text: string) => string;

export const PLAIN: Paint = (_, text) => text;
export const COLOURED: Paint = (style, text) => `\u001b[${CODES[style]}m${text}\u001b[0m`;
