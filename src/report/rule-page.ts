import type { Severity, Weakness } from '../model/finding.js';

/** A rule's Markdown page, with what the catalogue says of the rule. */
export interface RulePage extends PageText {
  readonly id: string;
  readonly family: string;
  readonly severity: Severity;
  readonly pedantic?: boolean;
  readonly weakness?: Weakness;
  /** Its path in the package. */
  readonly page: string;
}

interface PageText {
  readonly markdown: string;
  /** The sentence under the title. */
  readonly summary: string;
  /** Each second-level section's Markdown, by its heading. */
  readonly sections: ReadonlyMap<string, string>;
}

// A fenced block is matched whole, so that a heading inside an example does not start a section.
const FENCE_OR_HEADING = /^(`{3,}).*\n[^]*?^\1$|^## (.+)$/gm;

export function parsePage(text: string): PageText {
  const markdown = text.replaceAll('\r\n', '\n');
  const headings = [...markdown.matchAll(FENCE_OR_HEADING)].filter(([, fence]) => !fence);
  const sections = new Map(
    headings.map(({ 0: line, 2: title = '', index }, position) => [
      title,
      markdown.slice(index + line.length, headings[position + 1]?.index).trim(),
    ]),
  );
  const opening = markdown.slice(markdown.indexOf('\n'), headings[0]?.index);
  return { markdown, summary: opening.trim().replace(/\s+/g, ' '), sections };
}

/** The page without its title and examples. */
export function guidanceOf({ summary, sections }: PageText): string {
  const kept = [...sections].filter(([title]) => title !== 'Examples');
  return [summary, ...kept.map(([title, body]) => `## ${title}\n\n${body}`)].join('\n\n');
}

export function defaultLevelOf({ severity, pedantic }: RulePage): string {
  return pedantic ? 'pedantic' : severity;
}
