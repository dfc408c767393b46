// Lays declarations out in files, with the imports that each needs.
import { posix } from 'node:path';
import { joined } from './syntax.js';
import { freeWords } from './words.js';

const GROUPS = ['clients', 'state', 'helpers', 'tools', 'agent', 'route'];

/** The groups that leave the agent's file, and where they go. */
const LAYOUTS = {
  oneFile: [5, {}],
  stateApart: [1, { state: 'memory' }],
  helpersApart: [2, { clients: 'clients', state: 'memory', helpers: 'helpers' }],
  allApart: [
    2,
    { clients: 'lib/clients', state: 'lib/memory', helpers: 'lib/utils', tools: 'lib/actions' },
  ],
};

// A name's module. `default m` stands for that module's default export, or in Python for the module.
const whole = (...names) => Object.fromEntries(names.map((name) => [name, `default ${name}`]));
const IMPORTS = {
  typescript: {
    z: 'zod',
    Stripe: 'default stripe',
    assert: 'default node:assert',
    createInterface: 'node:readline/promises',
  },
  python: {
    ...whole('asyncio', 'contextlib', 'copy', 'functools', 'json', 'logging', 'os', 're', 'sys'),
    ...whole('httpx', 'requests', 'sqlite3', 'stripe'),
    dataclass: 'dataclasses',
    field: 'dataclasses',
    datetime: 'datetime',
    Any: 'typing',
    APIRouter: 'fastapi',
    BaseModel: 'pydantic',
  },
};

function importLines(s, sources) {
  const modules = [...new Set(sources.map(([, module]) => module))];
  return modules.map((module) => {
    const names = sources.filter(([, from]) => from === module).map(([name]) => name);
    const [, entire] = module.split('default ');
    if (s.py) return entire ? `import ${entire}` : `from ${module} import ${names.join(', ')}`;
    return `import ${entire ? names[0] : `{ ${names.join(', ')} }`} from '${entire ?? module}';`;
  });
}

function specifier(s, from, to) {
  if (s.py) return to.replaceAll('/', '.');
  return `./${posix.relative(posix.dirname(from), to)}.js`;
}

/** Each top-level declaration that the entry or the route needs, with its file and what it uses. */
function placed(draft, entryOf) {
  const { s, hasLocalTools } = draft;
  const layout = { ...draft.choose('files', LAYOUTS), route: 'route' };
  const all = draft.declarations.map(({ code, ...rest }) => ({
    ...rest,
    code: joined(typeof code === 'function' ? code() : code),
  }));
  const inGroups = (groups) => groups.flatMap((name) => all.filter(({ group }) => group === name));
  const locals = inGroups(hasLocalTools ? ['entry', 'tools'] : []);
  const entry = { group: 'agent', code: entryOf(locals.map(({ code }) => `${code}\n`)) };
  const top = [...inGroups(GROUPS).filter((each) => !locals.includes(each)), entry].map((each) => ({
    ...each,
    file: layout[each.group] ?? 'agent',
    uses: freeWords(s, each.code),
  }));
  const isUsed = ({ name }) => top.some((other) => other.name !== name && other.uses.has(name));
  return top.filter((each) => each.group !== 'clients' || isUsed(each));
}

export function filesOf(draft, entryOf) {
  const { s, language } = draft;
  const declarations = placed(draft, entryOf);
  const libraries = Object.entries({ ...IMPORTS[language], ...draft.imports });
  const files = {};
  for (const path of new Set(declarations.map(({ file }) => file))) {
    const own = declarations.filter(({ file }) => file === path);
    const others = declarations.filter(({ file }) => file !== path);
    const usedBy = (some, name) => some.some(({ uses }) => uses.has(name));
    // The agent's file imports from the others, and only the route imports from it.
    const isShared = (from, to) => from !== 'route' && (from !== 'agent' || to === 'route');
    const sources = [
      ...libraries,
      ...others
        .filter(({ file }) => isShared(file, path))
        .map(({ name, file }) => [name, specifier(s, path, file)]),
    ].filter(([name]) => usedBy(own, name));
    const importers = others.filter(({ file }) => isShared(path, file));
    const codes = own.map(({ name, code }) =>
      s.ts && usedBy(importers, name) ? `export ${code}` : code,
    );
    const parts = [joined(importLines(s, sources)), ...codes].filter(Boolean);
    files[`${path}.${s.ts ? 'ts' : 'py'}`] = `${parts.join(s.ts ? '\n\n' : '\n\n\n')}\n`;
  }
  return files;
}
