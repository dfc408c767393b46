import { isForeign } from '../../src/heuristics/prose/language.js';
import type { Agent } from '../../src/model/agent.js';
import { hasApproval } from '../../src/model/contract.js';
import type { Directive } from '../../src/model/directive.js';
import { isHighImpact } from '../../src/model/effect.js';
import type { Diagnostic } from '../../src/model/finding.js';
import type { Model } from '../../src/model/model.js';
import { spanKey } from '../../src/model/span.js';
import type { Text } from '../../src/model/text.js';
import type { Binding } from '../../src/model/tool.js';
import { uniqueBy } from '../../src/util/lists.js';
import { inWords } from '../wording.js';

/** All that an agent's prompts say, unless some of it may be out of view or is not in English. */
export function wholePrompt({ prompts, gaps }: Agent): string | undefined {
  const readable = prompts.every(({ text }) => !isForeign(text.value) && !hidesPassage(text));
  const whole = prompts.map(({ text }) => text.value).join('\n');
  return readable && gaps.prompt.length === 0 && whole.trim() !== '' ? whole : undefined;
}

/** A hole at the start of a line may stand for whole sentences. One inside a line is taken for a value. */
function hidesPassage({ value, holes }: Text): boolean {
  return holes.some(({ offset }) =>
    /(?:^|\n)[ \t]*$/.test(value.slice(Math.max(0, offset - 80), offset)),
  );
}

export function directivesByAgent(model: Model): Map<Agent, Directive[]> {
  const groups = new Map<Agent, Directive[]>(model.agents.map((agent) => [agent, []]));
  for (const directive of model.directives) groups.get(directive.agent)?.push(directive);
  return groups;
}

/** The high-impact tools that an agent may use with nobody asked. A harness explains its built-in ones itself. */
export function unwatchedTools(agent: Agent): Binding[] {
  return agent.tools.filter(
    ({ tool, impact, contract }) =>
      tool.origin !== 'builtin' &&
      isHighImpact(impact.effect) &&
      impact.contained === undefined &&
      !hasApproval(contract),
  );
}

export function listNames(items: readonly { readonly name: string }[]): string {
  return inWords(items.map(({ name }) => name));
}

/** Agents often share a prompt, and one sentence is mended once. */
export function oncePerPlace(diagnostics: Iterable<Diagnostic>): Diagnostic[] {
  return uniqueBy(diagnostics, ({ span, subject }) => `${spanKey(span)} ${subject.name ?? ''}`);
}

export function quoteAll(values: readonly string[]): string {
  return inWords(values.map((value) => `"${value}"`));
}
