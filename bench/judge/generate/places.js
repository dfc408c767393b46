import { contains, holds } from './clauses.js';

/**
 * How code reads and assigns the state's field: as a bare variable if there is no `holder`, and
 * otherwise as its attribute or, if it `hasItems`, its item.
 */
export function placeOf({ s, names: { field }, choose }, { holder, hasItems }) {
  const key = s.text(field);
  const member = hasItems ? `${holder}[${key}]` : `${holder}.${field}`;
  const place = holder ? member : field;

  function orDefault(value) {
    if (s.ts) return `(${place} ?? ${value})`;
    if (!holder) return `(${place} or ${value})`;
    return hasItems ? `${holder}.get(${key}, ${value})` : `getattr(${holder}, ${key}, ${value})`;
  }

  function isPresent() {
    if (s.ts) return holds(s, `(${key} in ${holder})`);
    return hasItems ? contains(key, holder) : holds(s, `hasattr(${holder}, ${key})`);
  }

  function assign(code) {
    const fields = s.object({ [field]: code });
    return s.do(
      choose('state.assigned', {
        plainly: [8, `${place} = ${code}`],
        byMerging: holder && s.ts && [1, `Object.assign(${holder}, ${fields})`],
        byIndex: holder && s.ts && [1, `${holder}[${key}] = ${code}`],
        byCall: holder &&
          s.py && [
            2,
            hasItems ? `${holder}.update(${fields})` : `setattr(${holder}, ${key}, ${code})`,
          ],
      }),
    );
  }

  return { holder, place, orDefault, isPresent, assign };
}
