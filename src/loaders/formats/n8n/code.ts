import type { Expression } from '../../../model/expression.js';
import type { StepAction } from '../../graph/step.js';
import { parameter, type N8nNode } from './export.js';
import type { Scope } from './scope.js';

/** A field of an object literal whose whole value is one chain, such as `chatId: $('Start').item.json.id,`. */
const COPIED_FIELD = /\b(\w{1,60}):[ \t]*(\$[^\n,;{}|?+]{1,200})(?=[,}\n])/g;

/** A Code node's result comes from its input and from the nodes that it names. */
export function codeAction(node: N8nNode, scope: Scope): StepAction | undefined {
  const source = ['jsCode', 'pythonCode', 'functionCode']
    .map((name) => parameter(node, name))
    .find(Boolean);
  if (source?.string === undefined) return undefined;
  const { string: code, span } = source;
  const copies = new Map<string, Expression[]>();
  for (const [, name = '', chain = ''] of code.matchAll(COPIED_FIELD)) {
    copies.set(name, [...(copies.get(name) ?? []), ...scope.readBy(chain, span)]);
  }
  const fields = Object.fromEntries(
    [...copies].map(([name, from]) => [name, { value: { kind: 'derived', from } as const, span }]),
  );
  return { kind: 'compute', from: [scope.input(), ...scope.readBy(code, span)], fields };
}
