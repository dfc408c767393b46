import type { CallDeclaration } from '../document.generated.js';
import type { DeclaredCall } from '../../model/declared-call.js';
import type { Named } from './field.js';
import type { Problems } from './problems.js';

const KEY = /^(\S(?:.*\S)?)#([^\s#*]+\*?|\*)$/;

export function parseCallEntry(entry: Named<CallDeclaration>, problems: Problems): DeclaredCall {
  const { name: key, span, field } = entry;
  const [, module = '', path = ''] = KEY.exec(key) ?? [];
  if (module === '') {
    const hint = 'Write a package or a file, #, and a path that may end in *, as in acme#ledger.*.';
    problems.add(span, `"${key}" names no call. ${hint}`);
  }
  const { effect, asks = false, returns = [] } = field.value;
  return { key, span, module, path, effect, asks, returns };
}
