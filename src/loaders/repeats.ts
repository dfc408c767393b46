import { holdingsOf, type Model } from '../model/model.js';
import { gapKey } from '../model/span.js';
import type { Tool } from '../model/tool.js';

function homeOf({ span, name }: Tool): string {
  return `${span.file}#${name}`;
}

/** A tool list that code also reads is loaded twice. The copy that an agent holds is kept. */
export function dropRepeatedTools(model: Model): void {
  const held = new Set(holdingsOf(model).map(({ binding }) => binding.tool));
  const homes = new Set([...held].map(homeOf));
  const isListed = ({ span }: Tool): boolean => /\.(jsonc?|ya?ml)$/i.test(span.file);
  model.tools = [...new Set(model.tools)].filter(
    (tool) => held.has(tool) || !isListed(tool) || !homes.has(homeOf(tool)),
  );
}

/** A tool's id is its name; if that repeats, `file#name`; and if that does, it is numbered. Moving lines changes none. */
export function assignToolIds({ tools }: Model): void {
  const named = new Map<string, number>();
  for (const { name } of tools) named.set(name, (named.get(name) ?? 0) + 1);
  const taken = new Map<string, number>();
  for (const tool of tools) {
    const id = named.get(tool.name) === 1 ? tool.name : homeOf(tool);
    const count = (taken.get(id) ?? 0) + 1;
    taken.set(id, count);
    tool.id = count === 1 ? id : `${id}#${String(count)}`;
  }
}

export function dropRepeatedGaps(model: Model): void {
  const gaps = new Map(model.gaps.map((gap) => [gapKey(gap), gap]));
  model.gaps = [...gaps.values()];
}
