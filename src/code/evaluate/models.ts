import { isInAnyPackage, originOf } from '../origin.js';
import { slotOf } from '../read.js';
import type { ClassValue } from '../value.js';

const MAPPERS = ['sqlalchemy', 'sqlmodel', 'flask_sqlalchemy'];

/** Whether the class, or one of its ancestors, extends a class of one of the packages. */
export function extendsFrom(type: ClassValue, packages: readonly string[]): boolean {
  return type.bases.some((base) => {
    if (base.kind === 'class') return extendsFrom(base, packages);
    const { module, path } = originOf(base);
    return isInAnyPackage(module && [module, ...path].join('.'), packages);
  });
}

export function isMappedClass(type: ClassValue): boolean {
  return slotOf(type, '__tablename__') !== undefined || extendsFrom(type, MAPPERS);
}

/** Read from a model's class, `Order.status` is a column and `Order.objects` its table, whatever the class body assigns. */
export function standsForTable(type: ClassValue, name: string): boolean {
  const value = slotOf(type, name)?.value;
  if (type.language !== 'python' || !value || !/^[a-z]/.test(name)) return false;
  if (value.kind === 'function' || (value.kind === 'call' && value.decorates)) return false;
  return isMappedClass(type) || (value.kind === 'call' && extendsFrom(type, ['django']));
}
