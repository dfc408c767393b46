import { methodOf, originOf } from '../origin.js';
import { argumentOf, booleanOf, fieldOf, jsonOf } from '../read.js';
import type { ClassMember } from '../tree.js';
import type { CallValue, ClassValue, RecordValue, Value } from '../value.js';
import { docstringText, parameterDescriptions } from './docstring.js';
import { aliasOf, documented, withFallback } from './python-fields.js';
import { ANYTHING, enumOf, objectOf, type Property, type Reading, type Shape } from './shape.js';

interface Hints {
  readonly reading: Reading;
  readonly shape: (type: Value | undefined) => Shape;
}

/** Library classes that add no field of their own. */
const EMPTY_BASES = /^(BaseModel|TypedDict|NamedTuple|SQLModel|Struct|Generic|ABC|object)$/;

/** A Pydantic model, a TypedDict, a dataclass or an enum. */
export function classShape(hints: Hints, type: ClassValue): Shape {
  const isEnum = type.bases.some((base) => /Enum$/.test(libraryName(base) ?? ''));
  if (isEnum) {
    const values = [...type.fields]
      .filter(([name, { value }]) => !name.startsWith('_') && value.kind !== 'function')
      .map(([, { value }]) => jsonOf(value));
    return values.every((value) => value !== undefined)
      ? enumOf(values)
      : hints.reading.unread(ANYTHING);
  }
  if (type.node.members.some(isValidator)) hints.reading.partial = true;
  const inherited = type.bases
    .filter((base) => !EMPTY_BASES.test(libraryName(base) ?? ''))
    .flatMap((base) => [...(hints.shape(base).properties ?? [])]);
  const shape = objectOf(new Map([...inherited, ...ownProperties(hints, type)]));
  return documented(shape, docstringText(type.node.doc).trim());
}

function libraryName(type: Value): string | undefined {
  const generic = type.kind === 'member' && type.key ? type.of : type;
  return generic.kind === 'external' ? originOf(generic).path.at(-1) : undefined;
}

function isValidator({ value }: ClassMember): boolean {
  if (value?.kind !== 'function') return false;
  return (
    value.name === '__post_init__' ||
    value.decorators.some((decorator) => {
      const callee = decorator.kind === 'call' ? decorator.callee : decorator;
      return (
        (callee.kind === 'name' || callee.kind === 'member') && callee.name.endsWith('validator')
      );
    })
  );
}

function ownProperties(hints: Hints, owner: ClassValue): [string, Property][] {
  const descriptions = parameterDescriptions(owner.node.doc);
  const isTotal = booleanOf(fieldOf(owner, '__total__')) ?? true;
  return owner.node.members.flatMap(({ name, type, value, span }): [string, Property][] => {
    if (type === undefined || name.startsWith('_') || name === 'model_config') return [];
    const hint = owner.evaluate(type);
    if (libraryName(hint) === 'ClassVar') return [];
    const fallback = value && owner.fields.get(name)?.value;
    const given = withFallback(hints.reading, hints.shape(hint), fallback);
    const optional = isTotal ? given.optional : libraryName(hint) !== 'Required';
    const shape = documented({ ...given, optional }, descriptions.get(name));
    return [[aliasOf(fallback) ?? name, { shape, span }]];
  });
}

/** A type that a call makes: `create_model('A', x=(int, ...))`, `TypedDict('A', {...})`, or a decorated class. */
export function callShape(hints: Hints, call: CallValue): Shape | undefined {
  const second = argumentOf(call, 1);
  if (call.decorates) return hints.shape(argumentOf(call, 0));
  switch (methodOf(call)) {
    case 'create_model':
      return recordShape(hints, call.keywords);
    case 'TypedDict':
      return second?.kind === 'record' ? recordShape(hints, second) : undefined;
    case 'NewType':
      return hints.shape(second);
    default:
      return undefined;
  }
}

/** Names with their types, each perhaps paired with a default. */
export function recordShape(hints: Hints, { fields, rest }: RecordValue): Shape {
  if (rest.length > 0) hints.reading.partial = true;
  const properties = [...fields].map(([name, { value, span }]) => {
    const [type, fallback] =
      value.kind === 'list' ? value.items.map((item) => item.value) : [value];
    return [
      name,
      { shape: withFallback(hints.reading, hints.shape(type), fallback), span },
    ] as const;
  });
  return objectOf(new Map(properties));
}
