const MUTABLE = { s: 'set', '[': 'list', '{': 'dict' };

const typeOf = (first) => MUTABLE[first[0]];

/**
 * A class whose constructor takes the strings in `given`, and whose `fields` have first values.
 * Python has several ways to write one, and they differ in what its instances share.
 */
export function classOf({ s, choose }, name, { given = [], fields, methods = [] }) {
  const entries = Object.entries(fields);
  if (s.ts)
    return s.block(`class ${name}`, [
      entries.map(([field, first]) => `${field}: any = ${first};`),
      methods,
    ]);
  const annotated = (valueOf) => [
    given.map((field) => `${field}: str`),
    entries.map(([field, first]) => `${field}: ${typeOf(first) ?? 'Any'} = ${valueOf(first)}`),
    methods,
  ];
  const factory = (first) => (/^(set\(\)|..)$/.test(first) ? typeOf(first) : `lambda: ${first}`);
  const made = (first) => (typeOf(first) ? `field(default_factory=${factory(first)})` : first);
  const initializer = (own) =>
    s.method(
      '__init__',
      given,
      [...given.map((field) => [field, field]), ...own].map(
        ([key, code]) => `self.${key} = ${code}`,
      ),
    );
  const shared = entries.map(([field, first]) => `${field} = ${first}`);
  return choose('class', {
    dataclass: [3, `@dataclass\n${s.block(`class ${name}`, annotated(made))}`],
    pydantic: [2, s.block(`class ${name}(BaseModel)`, annotated(String))],
    initializer: [3, s.block(`class ${name}`, [initializer(entries), methods])],
    classAttributes: [1.5, s.block(`class ${name}`, [shared, initializer([]), methods])],
  });
}
