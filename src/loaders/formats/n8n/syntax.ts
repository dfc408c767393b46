/** A place where an expression reads data: `$json.a`, `$('Name').item.json.a` or `$fromAI('a')`. */
export type Access = { readonly start: number; readonly end: number } & (
  | {
      readonly kind: 'data';
      /** Absent for the node's own input. */
      readonly node?: string;
      /** Absent when it takes whole items, or anything but their JSON. */
      readonly path?: readonly string[];
    }
  | { readonly kind: 'model'; readonly parameters: readonly string[] }
);

const QUOTED = String.raw`'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"|\x60(?:[^\x60\\]|\\[^])*\x60`;
const NAME = String.raw`[\p{L}_][\p{L}\p{N}_]*`;
const HEAD = new RegExp(
  String.raw`\$(?:(?:items)?\(\s*(${QUOTED})\s*(?:,[^()]{0,40})?\)|node\[\s*(${QUOTED})\s*\]|node\.(${NAME})|(json|input|binary|items|from[Aa][Ii])\b)`,
  'gu',
);
const TO_JSON = /\s*(?:\??\.(?:item|(?:first|last)\(\)))?\s*\??\.json\b/y;
const STEP = new RegExp(
  String.raw`\s*\??\.(${NAME})(?![\p{L}\p{N}_(])|(?:\?\.)?\[\s*(?:(${QUOTED})|(\d+))\s*\]`,
  'uy',
);
const ARGUMENT = new RegExp(String.raw`\s*[(,]\s*(${QUOTED}|[\w.-]+)`, 'uy');
const CLOSE = /\s*\)/y;

/** Where the `{{ }}` of a template are. */
export function bracesIn(template: string): { start: number; end: number }[] {
  const found = [];
  for (let start = template.indexOf('{{'); start >= 0;) {
    const close = template.indexOf('}}', start + 2);
    if (close < 0) break;
    found.push({ start, end: close + 2 });
    start = template.indexOf('{{', close + 2);
  }
  return found;
}

/** The JavaScript itself is not parsed: what matters is which data goes in. */
export function accessesIn(code: string): Access[] {
  return [...code.matchAll(HEAD)].map((head) => {
    const [text, called, indexed, dotted, variable] = head;
    const start = head.index;
    let end = start + text.length;
    const take = (pattern: RegExp): RegExpExecArray | null => {
      pattern.lastIndex = end;
      const match = pattern.exec(code);
      if (match) end = pattern.lastIndex;
      return match;
    };
    const takeAll = (pattern: RegExp): string[] => {
      const parts = [];
      for (let match = take(pattern); match; match = take(pattern)) {
        parts.push(unquote(match[1] ?? match[2] ?? match[3] ?? ''));
      }
      return parts;
    };
    if (variable?.startsWith('from')) {
      const parameters = takeAll(ARGUMENT);
      take(CLOSE);
      return { kind: 'model', start, end, parameters };
    }
    const path = variable === 'json' || take(TO_JSON) ? takeAll(STEP) : undefined;
    const node = called ?? indexed ?? dotted;
    return { kind: 'data', start, end, node: node && unquote(node), path };
  });
}

export function unquote(token: string): string {
  return /^['"`]/.test(token) ? token.slice(1, -1).replace(/\\(['"`\\])/g, '$1') : token;
}

/** Blanks out block comments, keeping every offset. */
export function withoutComments(code: string): string {
  return code.replace(/(?<![\w/*'"])\/\*[^]*?(?:\*\/|$)/g, (comment) => ' '.repeat(comment.length));
}
