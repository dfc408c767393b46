import { symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { filesOnDisk } from '../../src/source/disk.js';
import { filesInMemory } from '../../src/source/memory.js';
import { folderWith } from '../support/cli.js';

const globs = (...values) => values.map((value) => ({ value }));
const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, '']));

describe('walking', () => {
  const SCRIPT_TEST = "test('adds', () => {});";
  const PYTHON_TEST = 'def test_adds():\n    assert 1 + 1 == 2';

  it.each([
    ['installed packages', empty('node_modules/a/b.js', 'env/pyvenv.cfg', 'env/lib/a.py')],
    ['caches', empty('.next/a.js', 'app/__pycache__/a.py', 'app/__mocks__/ai.ts')],
    ['tests', { 'src/a.test.ts': SCRIPT_TEST, 'test_a.py': PYTHON_TEST }],
    ['users of a runner', { 'a.spec.js': "import 'vitest'", 'conftest.py': 'import pytest' }],
    ['a suite', { 'tests/unit/test_a.py': PYTHON_TEST, ...empty('tests/a.py', 'tests/b.py') }],
    ["a suite's data", { 'test/a.js': SCRIPT_TEST, 'fixtures/agent.py': '' }],
    ['a nested suite', { 'app/tests/test_a.py': PYTHON_TEST, 'app/tests/tools.json': '' }],
    ['compiled scripts', { 'dist/a.js': '//# sourceMappingURL=a.js.map' }],
    ['minified scripts', { 'app/out/a.js': 'a();'.repeat(500) }],
  ])('leaves out %s', (_, contents) => {
    expect(filesInMemory(contents).paths).toEqual([]);
  });

  it('leaves out what is built from the source beside it', () => {
    const source = { 'package.json': '{}', 'setup.py': '', 'src/a.ts': 'a', 'src/b.json': '[]' };
    const built = { 'dist/a.js': 'b', 'dist/b.json': '[]', 'build/lib/app/c.py': 'c' };
    expect(filesInMemory({ ...source, ...built }).paths).toEqual(Object.keys(source));
  });

  it.each([
    ['app/agents/build/agent.py', { 'app/agents/agent.py': 'other' }],
    ['build/agent.ts', { 'package.json': '{}' }],
    ['src/out/mailer.js', {}],
    ['insurance/coverage/tools.json', {}],
    ['app/api/test/route.ts', {}],
    ['app/api/test/route.ts', { 'app/api/test/route.test.ts': SCRIPT_TEST }],
    ['app/api/test/route.ts', { 'app/api/test/errors.test.ts': SCRIPT_TEST }],
    ['league/fixtures/agent.py', { 'league/test_table.py': PYTHON_TEST }],
    ['tests/agent.py', {}],
    ['ab_test.py', {}],
    ['agent.spec.ts', {}],
    ['.claude/skills/test/SKILL.md', { '.claude/skills/test/test_a.py': PYTHON_TEST }],
  ])('reads %s, beside %j', (path, others) => {
    expect(filesInMemory({ [path]: 'source', ...others }).paths).toContain(path);
  });

  it.each([
    '@function_tool\ndef test_drive(car: str):\n    assert car',
    'def test_drive(car: str): ...\nagent = Agent(tools=[test_drive])',
  ])('takes a tool for no test: %j', (text) => {
    expect(filesInMemory({ 'test_drive.py': text }).paths).toEqual(['test_drive.py']);
  });

  it('follows nested .gitignore files', () => {
    const files = filesInMemory({
      ...empty('a.log', 'gen/a.ts', 'app/keep.log', 'app/gen/b.ts'),
      '.gitignore': '*.log\n/gen\n.gitignore',
      'app/.gitignore': '!keep.log',
    });
    expect(files.paths).toEqual(['app/gen/b.ts', 'app/keep.log']);
  });

  it('reads what include spells out, even if it is left out by default', () => {
    const files = filesInMemory({
      ...empty('src/a.ts', 'src/old/b.ts', 'tests/bot/c.ts', 'gen/d.ts', 'e.ts'),
      'src/a.test.ts': SCRIPT_TEST,
      'tests/b.test.ts': SCRIPT_TEST,
      '.gitignore': 'gen',
    });
    const selection = {
      include: globs('./src/**', 'tests/bot', 'gen/*.ts'),
      exclude: globs('src/old/'),
    };
    expect(files.select(selection).paths).toEqual(['gen/d.ts', 'src/a.ts', 'tests/bot/c.ts']);
  });

  it("takes globs as relative to the policy's folder", () => {
    const files = filesInMemory(empty('a.ts', 'b/c.ts'), '/repo/app');
    expect(files.select({ exclude: globs('app/b/**'), folder: '..' }).paths).toEqual(['a.ts']);
    expect(files.select({ include: globs('../a.ts'), folder: 'b' }).paths).toEqual(['a.ts']);
  });
});

describe('on disk', () => {
  it("applies the repository's .gitignore to a folder below it", () => {
    const root = folderWith({
      ...empty('.git/HEAD', 'app/a.ts', 'app/b.ts'),
      '.gitignore': '/app/b.ts',
    });
    expect(filesOnDisk(join(root, 'app')).paths).toEqual(['a.ts']);
  });

  it('looks at one file when it is the target', () => {
    const files = filesOnDisk(join(folderWith(empty('a.test.ts', 'b.ts')), 'a.test.ts'));
    expect(files.paths).toEqual(['a.test.ts']);
    expect(files.has('b.ts')).toBe(true);
  });

  it('reads nothing outside the repository, and ends link loops', () => {
    const root = folderWith(empty('outside.md', 'repo/.git/HEAD', 'repo/up.md', 'repo/app/a.md'));
    const app = join(root, 'repo/app');
    symlinkSync('../../outside.md', join(app, 'link.md'));
    symlinkSync('.', join(app, 'loop'));
    symlinkSync('self', join(app, 'self'));
    const files = filesOnDisk(app);
    expect(files.paths).toEqual(['a.md']);
    expect(files.gaps).toMatchObject([
      { span: { file: 'link.md' }, reason: expect.stringContaining('leads out') },
    ]);
    expect(files.read('../up.md').text).toBe('');
    for (const path of ['link.md', '../../outside.md', '../../none.md', join(root, 'outside.md')]) {
      expect(files.has(path)).toBe(false);
      expect(files.read(path).problem).toBe('it lies outside the repository');
    }
  });

  it('enters a linked folder of the repository once', () => {
    const root = folderWith(empty('.git/HEAD', 'shared/a.md', 'app/b.md'));
    symlinkSync('../shared', join(root, 'app/one'));
    symlinkSync('../shared', join(root, 'app/two'));
    symlinkSync('../app', join(root, 'shared/back'));
    expect(filesOnDisk(join(root, 'app')).paths).toEqual(['b.md', 'one/a.md']);
  });

  it('prefers unsaved text', () => {
    const overlay = new Map([
      ['a.ts', 'new'],
      ['b.ts', 'never saved'],
    ]);
    const files = filesOnDisk(folderWith({ 'a.ts': 'old' }), { overlay });
    expect(files.paths.map((path) => files.read(path).text)).toEqual(['new', 'never saved']);
  });

  it('refuses a file past the size limit', () => {
    const root = folderWith(empty('a.json'));
    truncateSync(join(root, 'a.json'), 33 * 2 ** 20);
    expect(filesOnDisk(root).read('a.json').problem).toBe('it is larger than 32 MiB');
  });
});

describe('decoding', () => {
  const text = 'a: é\r\nb: ü x';
  it.each([
    ['UTF-8 with a mark', Buffer.from(`\uFEFF${text}`)],
    ['UTF-16LE', Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['UTF-16BE', Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
    ['UTF-16 without a mark', Buffer.from(text, 'utf16le')],
    ['Windows-1252', Buffer.from(text, 'latin1')],
  ])('reads %s', (_, bytes) => {
    const files = filesInMemory({ a: bytes });
    const start = text.indexOf('x');
    expect(files.read('a').text).toBe(text);
    expect(files.locate({ file: 'a', start, end: start + 1 })).toMatchObject({
      line: 2,
      column: 6,
    });
  });
});
