// Prompts only resemble Markdown: they are indented with the code around them and mix in XML tags,
// JSON and bare labels, which a CommonMark parser takes for code or HTML. So this goes by lines.

/** A paragraph or list item, as offsets into the text. */
export interface Block {
  readonly start: number;
  readonly end: number;
  /** The headings, tags and list introductions above it, innermost first. */
  readonly scope: readonly string[];
  /** The line that introduces it, when that ends in a colon. */
  readonly leadIn?: string;
  readonly listed: boolean;
}

interface Line {
  readonly start: number;
  end: number;
  readonly indent: number;
  readonly listed: boolean;
  readonly afterBlank: boolean;
}

interface Section {
  readonly title: string;
  /** A Markdown heading's level. Tags have none. */
  readonly level?: number;
}

interface Parent {
  readonly title: string;
  readonly indent: number;
  readonly listed: boolean;
  readonly introduces: boolean;
}

const MAX_DEPTH = 12;
const MAX_TITLE = 240;
const FENCE = /^(?:```|~~~)/;
const MARKER = /^(?:[-*+•–]|\d{1,3}[.)]|[a-z]\)|step \d{1,2}[:.])[ \t]+/i;
const HEADING = /^(#{1,6})[ \t]+(?=\S)/;
const TAG = /^<(\/?) ?([a-z][\w -]{0,60})(?:=[^<>]{0,200})?>$/i;
const INTRODUCTION = /:\**(?: ?[[{])?$/;
const BARE_TITLE = /^(?:\*\*[^*]{1,80}\*\*|[A-Z][A-Z &/-]{3,40})$/;
const UNFINISHED = /(?:,|\b(?:an?|and|are|be|before|for|if|is|must|not|of|only|or|the|to|with))$/;
const EXAMPLE =
  /^\W*(?:(?:here (?:is|are)|see|some|an?|the|good|bad|few|shot|usage|following|for)[\W_]+){0,4}(?:examples?|samples?|e\.g)(?![a-z])|(?:^|[\W_])examples?\W*\d*\W*$/i;

export function introducesExample(title: string): boolean {
  return EXAMPLE.test(title);
}

/** The blocks of a text that speak to the model: not headings, code blocks or examples. */
export function blocksOf(text: string): Block[] {
  const blocks: Block[] = [];
  const sections: Section[] = [];
  const parents: Parent[] = [];
  for (const line of linesOf(text)) {
    const content = text.slice(line.start, line.end);
    if (!line.listed && enterSection(sections, content)) {
      parents.length = 0;
      continue;
    }
    leaveParents(parents, line, content);
    const scope = [...sections, ...parents].map(({ title }) => title).reverse();
    const parent = parents.at(-1);
    if (!scope.some(introducesExample)) {
      const leadIn = parent?.introduces ? parent.title : undefined;
      blocks.push({ start: line.start, end: line.end, scope, leadIn, listed: line.listed });
    }
    const introduces = INTRODUCTION.test(content.slice(-8));
    if ((introduces || line.listed || isBareTitle(content)) && parents.length < MAX_DEPTH)
      parents.push({ ...line, title: lastSentence(content), introduces });
  }
  return blocks;
}

function isBareTitle(content: string): boolean {
  return BARE_TITLE.test(content) && content.split(' ').length <= 4;
}

function lastSentence(content: string): string {
  const tail = content.slice(-MAX_TITLE);
  return tail.slice(tail.lastIndexOf('. ') + 1).trim();
}

/** Follows a heading or a tag, and says whether the line was one. */
function enterSection(sections: Section[], content: string): boolean {
  const level = HEADING.exec(content)?.[1]?.length;
  if (level !== undefined) {
    while ((sections.at(-1)?.level ?? 0) >= level) sections.pop();
    sections.push({ title: content.slice(level, MAX_TITLE).trim(), level });
    return true;
  }
  const [, closing, name] = TAG.exec(content) ?? [];
  if (name === undefined) return false;
  const title = name.trim();
  const opened = sections.findLastIndex((section) => section.title === title);
  if (closing && opened >= 0) sections.length = opened;
  else if (!closing && sections.length < MAX_DEPTH) sections.push({ title });
  return true;
}

function leaveParents(parents: Parent[], line: Line, content: string): void {
  const opens = INTRODUCTION.test(content.slice(-8)) || isBareTitle(content);
  const continues = line.listed || /^["“>]/.test(content) || (!line.afterBlank && !opens);
  for (let top = parents.at(-1); top !== undefined; top = parents.at(-1)) {
    if (top.indent < line.indent || (top.indent === line.indent && !top.listed && continues))
      return;
    parents.pop();
  }
}

/** Lines outside code fences, without their indentation and list markers, and with wrapped ones joined. */
function linesOf(text: string): Line[] {
  const lines: Line[] = [];
  let fenced = false;
  let previous = '';
  for (const { 0: raw, index } of text.matchAll(/^.*$/gm)) {
    // The empty match between a carriage return and its line feed is no blank line.
    if (raw === '' && text[index - 1] === '\r' && text[index] === '\n') continue;
    const content = raw.trim();
    const fence = FENCE.test(content) && !content.includes('```', 4);
    if (fence) fenced = !fenced;
    if (fence || fenced || content === '') {
      previous = '';
      continue;
    }
    const indent = raw.length - raw.trimStart().length;
    const marker = MARKER.exec(content)?.[0].length ?? 0;
    const end = index + indent + content.length;
    const last = lines.at(-1);
    if (last && marker === 0 && wraps(previous, content)) last.end = end;
    else {
      const start = index + indent + marker;
      lines.push({ start, end, indent, listed: marker > 0, afterBlank: previous === '' });
    }
    previous = content;
  }
  return lines;
}

function wraps(previous: string, next: string): boolean {
  if (previous === '' || HEADING.test(previous) || /^[#<"{}\]]/.test(next)) return false;
  const ending = previous.slice(-12);
  if (/[.!?:>]$|["\]}],$/.test(ending)) return false;
  return UNFINISHED.test(ending) || (previous.length >= 40 && /^[a-z(`]/.test(next));
}
