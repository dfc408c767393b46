// Cuts a stream of text into JSON values, and holds no more than one at a time.
import type { Json } from '../../model/json.js';
import { MAX_NESTING } from '../../source/limits.js';
import { parseJsonText } from '../result.js';

const MAX_RECORD_MEBIBYTES = 256;
const MAX_RECORD_LENGTH = MAX_RECORD_MEBIBYTES * 2 ** 20;

export type Cut = { readonly line: number } & (
  | { readonly kind: 'value'; readonly value: Json }
  | { readonly kind: 'damage'; readonly reason: string }
  /** The end of a list whose items were given one by one. */
  | { readonly kind: 'end' }
);

export interface Cutter {
  push(chunk: string): Iterable<Cut>;
  end(): Iterable<Cut>;
}

/** What has been read of one record. One that is too long is let go of, and reported at its end. */
class Pending {
  private parts: string[] = [];
  private length = 0;

  add(text: string): void {
    this.length += text.length;
    if (this.length > MAX_RECORD_LENGTH) this.parts = [];
    else this.parts.push(text);
  }

  *take(line: number): Generator<Cut> {
    const [text, isTooLong] = [this.parts.join(''), this.length > MAX_RECORD_LENGTH];
    [this.parts, this.length] = [[], 0];
    if (isTooLong) yield damage(line, `it is longer than ${String(MAX_RECORD_MEBIBYTES)} MiB`);
    else if (/\S/.test(text)) yield parse(text, line);
  }
}

function damage(line: number, reason: string): Cut {
  return { kind: 'damage', line, reason };
}

function parse(text: string, line: number): Cut {
  const value = parseJsonText(text);
  if (value !== undefined) return { kind: 'value', line, value };
  return damage(line, `it is not valid JSON, or is nested over ${String(MAX_NESTING)} deep`);
}

/** JSON Lines. A damaged line costs only itself. */
class LineCutter implements Cutter {
  private readonly pending = new Pending();
  private line = 1;

  *push(chunk: string): Generator<Cut> {
    let start = 0;
    for (let end = chunk.indexOf('\n'); end >= 0; end = chunk.indexOf('\n', start)) {
      this.pending.add(chunk.slice(start, end));
      yield* this.pending.take(this.line++);
      start = end + 1;
    }
    this.pending.add(chunk.slice(start));
  }

  end(): Iterable<Cut> {
    return this.pending.take(this.line);
  }
}

/** JSON documents, one after another. An outermost list is given item by item, so it may be of any length. */
class DocumentCutter implements Cutter {
  private readonly pending = new Pending();
  private line = 1;
  /** Where the record being read starts. */
  private startLine?: number;
  private depth = 0;
  private inList = false;
  private inString = false;
  private isEscaped = false;

  *push(chunk: string): Generator<Cut> {
    let start = 0;
    for (let index = 0; index < chunk.length; index++) {
      const character = chunk.charAt(index);
      if (character === '\n') this.line++;
      if (this.startLine === undefined) {
        if (character === ']' && this.inList) yield { kind: 'end', line: this.line };
        if (!this.startsRecord(character)) continue;
        [this.startLine, start] = [this.line, index];
      }
      if (!this.endsRecord(character)) continue;
      this.pending.add(chunk.slice(start, index + 1));
      yield* this.pending.take(this.startLine);
      [this.startLine, this.depth] = [undefined, 0];
    }
    if (this.startLine !== undefined) this.pending.add(chunk.slice(start));
  }

  *end(): Generator<Cut> {
    if (this.startLine !== undefined) yield* this.pending.take(this.startLine);
    else if (this.inList) yield damage(this.line, 'the file ends inside a list');
  }

  private startsRecord(character: string): boolean {
    if (character !== (this.inList ? ']' : '[')) return !' \t\r\n,'.includes(character);
    this.inList = !this.inList;
    return false;
  }

  private endsRecord(character: string): boolean {
    // No string holds a line break, so a lost quote does not swallow the rest of the file.
    if (character === '\n') this.inString = this.isEscaped = false;
    if (this.inString) {
      this.inString = this.isEscaped || character !== '"';
      this.isEscaped = !this.isEscaped && character === '\\';
      return false;
    }
    if (character === '"') this.inString = true;
    else if (character === '{' || character === '[') this.depth++;
    else if (character === '}' || character === ']') return --this.depth <= 0;
    return character === '\n' && this.depth === 0;
  }
}

/** By the file's name, or else by how it starts: a document is a list, or goes on in an indented line. */
export function cutterFor(file: string, head: string): Cutter {
  if (/\.(jsonl|ndjson)$/i.test(file)) return new LineCutter();
  const [first = '', second = ''] = head.trimStart().split('\n', 2);
  const isDocument = first.startsWith('[') || first.trim() === '{' || /^[\s"]\s*\S/.test(second);
  return isDocument ? new DocumentCutter() : new LineCutter();
}
