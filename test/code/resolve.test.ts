import { describe, expect, it } from 'vitest';
import { languageOf } from '../../src/model/language.js';
import { createResolver } from '../../src/code/resolve.js';
import { filesInMemory } from '../../src/source/memory.js';

const json = JSON.stringify;

function resolverFor(paths, contents = {}) {
  const files = filesInMemory({
    ...Object.fromEntries(paths.map((path) => [path, ''])),
    ...contents,
  });
  const resolver = createResolver(files, (specifier) => /^(agents|ai)(\.|$)/.test(specifier));
  return (specifier, importer) => {
    const resolution = resolver.resolve(specifier, importer, languageOf(importer));
    return resolution.kind === 'file' ? resolution.path : resolution.kind;
  };
}

describe('TypeScript imports', () => {
  const resolve = resolverFor(
    [
      ...['a.ts', 'a.js', 'b.tsx', 'c/index.js', 'd.mts', 'p.md'].map((path) => `app/src/${path}`),
      ...[
        'app/shared/e.ts',
        'packages/kit/src/main.ts',
        'packages/kit/src/more/f.ts',
        'packages/ai/index.ts',
      ],
    ],
    {
      'pnpm-workspace.yaml': "packages:\n  - 'packages/*'\n  - app\n",
      'base.json':
        '{ /* shared */ "extends": "./app/tsconfig", "compilerOptions": { "paths": { "~*": ["none/*"], "~shared/*": ["app/shared/*"], } } }',
      'app/tsconfig.json': json({ extends: ['@tsconfig/node20', '../base'] }),
      'app/package.json': json({ imports: { '#own/*': { default: './dist/*.js' } } }),
      'packages/ai/package.json': json({ name: 'ai' }),
      'packages/kit/package.json': json({
        name: '@acme/tools',
        exports: {
          '.': { types: './dist/main.d.ts', import: './dist/main.js' },
          './*': './dist/more/*.js',
        },
      }),
    },
  );

  it.each([
    ['./a.js', 'app/src/a.ts'],
    ['./b', 'app/src/b.tsx'],
    ['./c', 'app/src/c/index.js'],
    ['./d.mjs', 'app/src/d.mts'],
    ['./p.md?raw', 'app/src/p.md'],
    ['~shared/e', 'app/shared/e.ts'],
    ['#own/a', 'app/src/a.ts'],
    ['@/b', 'app/src/b.tsx'],
    ['@acme/tools', 'packages/kit/src/main.ts'],
    ['@acme/tools/f', 'packages/kit/src/more/f.ts'],
    ['./gone', 'missing'],
    ['@/gone', 'missing'],
    ['zod', 'external'],
    ['node:fs', 'external'],
    ['ai', 'external'],
  ])('%s is %s', (specifier, expected) => {
    expect(resolve(specifier, 'app/src/main.ts')).toBe(expected);
  });

  it('follows baseUrl, and does not take a project for the package that it is named after', () => {
    const inProject = resolverFor(['src/lib/a.js', 'index.js'], {
      'jsconfig.json': json({ compilerOptions: { baseUrl: 'src' } }),
      'package.json': json({ name: 'stripe' }),
    });
    expect([inProject('lib/a', 'b.js'), inProject('stripe', 'b.js')]).toEqual([
      'src/lib/a.js',
      'external',
    ]);
  });
});

describe('Python imports', () => {
  const resolve = resolverFor([
    ...['__init__.py', 'db.py', 'email.py', 'tools/__init__.py', 'tools/a.py', 'loose/b.py'].map(
      (path) => `src/shop/${path}`,
    ),
    ...['scripts/helper.py', 'libs/kit/pyproject.toml', 'libs/kit/src/kit/__init__.py'],
  ]);

  it.each([
    ['shop.tools', 'scripts/run.py', 'src/shop/tools/__init__.py'],
    ['helper', 'scripts/run.py', 'scripts/helper.py'],
    ['kit', 'scripts/run.py', 'libs/kit/src/kit/__init__.py'],
    ['shop.loose', 'scripts/run.py', 'folder'],
    ['shop.gone', 'scripts/run.py', 'missing'],
    ['..db', 'src/shop/tools/a.py', 'src/shop/db.py'],
    ['.', 'src/shop/tools/a.py', 'src/shop/tools/__init__.py'],
    ['.gone', 'src/shop/db.py', 'missing'],
    ['db', 'src/shop/main.py', 'src/shop/db.py'],
    ['email', 'src/shop/db.py', 'external'],
    ['requests', 'src/shop/db.py', 'external'],
  ])('%s from %s is %s', (specifier, importer, expected) => {
    expect(resolve(specifier, importer)).toBe(expected);
  });

  it.each([
    ['a script of its own', { 'app/agents.py': 'from crewai import Agent' }, 'app/agents.py'],
    [
      'a file that imports the framework',
      { 'app/agents.py': 'from agents import Agent' },
      'external',
    ],
    ['a module of a package', { 'app/agents.py': '', 'app/__init__.py': '' }, 'external'],
    [
      'a script beside another framework',
      { 'app/agents.py': '', 'app/__init__.py': '', 'requirements.txt': 'crewai' },
      'app/agents.py',
    ],
    ['a bare folder', { 'agents/triage.py': '' }, 'external'],
    [
      'a package beside the installed one',
      { 'agents/__init__.py': '', 'requirements.txt': 'openai-agents' },
      'external',
    ],
  ])('tells the framework `agents` from %s', (_, contents, expected) => {
    expect(resolverFor([], contents)('agents', 'app/main.py')).toBe(expected);
  });
});
