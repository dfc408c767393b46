import type { RulePage } from '../../src/report/rule-page.js';

const FENCE_OR_HEADING = /^(`{3,})(.*)\n([^]*?)^\1$|^### (.+)$/gm;

export function examplesOf(page: RulePage) {
  const examples: { title: string; files: Record<string, string> }[] = [];
  const text = page.sections.get('Examples') ?? '';
  for (const [, , info, content, title] of text.matchAll(FENCE_OR_HEADING)) {
    const name = /title="(.+?)"/.exec(info ?? '')?.[1];
    if (title) examples.push({ title, files: {} });
    else if (name) examples.at(-1).files[name] = content;
  }
  return examples;
}
