import { beforeAll, describe, expect, test } from 'vitest';
import { ignoresIn } from '../../src/pipeline/ignores/comments.js';
import { prepareParsers } from '../../src/code/parse.js';
import { filesInMemory } from '../../src/source/memory.js';
import { antecede, folderWith } from '../support/cli.js';
import { EARLY_PAYMENT, withStrayNodes } from '../support/policies.js';
import { check } from '../support/project.js';

async function found(policy: string, more = {}) {
  const { findings } = await check({ 'antecede.yaml': policy, ...more });
  return findings.map(({ rule, severity, line }) => `${severity} ${rule} ${line}`);
}

describe('antecede-ignore', () => {
  beforeAll(() => prepareParsers(['python']));
  const ignoresOf = (file, text) => ignoresIn(filesInMemory({ [file]: text }), file);
  const strays = withStrayNodes('a', 'b');
  const above = (comment: string) => strays.replace('      "a"', `      ${comment}\n$&`);

  test('above a line, covers that line alone, and is counted', async () => {
    const policy = above('# antecede-ignore unreachable-node -- next release');
    expect(await found(policy)).toEqual(['warning unreachable-node 10']);
    expect((await check({ 'antecede.yaml': policy })).suppressed.ignored).toBe(1);
  });

  test('after a line, does not cover the next', async () => {
    const policy = strays.replace(
      '"a": { next: end }',
      '$& # antecede-ignore unreachable-node -- soon',
    );
    expect(await found(policy.replaceAll('\n', '\r\n'))).toEqual(['warning unreachable-node 9']);
  });

  test('judges each rule that it names', async () => {
    expect(await found(above('# antecede-ignore dead-end, unreachable-node -- soon'))).toEqual([
      'warning unused-ignore 8',
      'warning unreachable-node 10',
    ]);
  });

  test.each([
    ['# antecede-ignore unreachable-nod -- soon', 'Did you mean "unreachable-node"?'],
    ['# antecede-ignore -- soon', 'antecede-ignore <rule>'],
  ])('%s silences nothing, and is reported', async (comment, help) => {
    const { findings } = await check({ 'antecede.yaml': above(comment) });
    expect(findings).toMatchObject([
      { rule: 'unused-ignore', help: expect.stringContaining(help) },
      { rule: 'unreachable-node' },
      { rule: 'unreachable-node' },
    ]);
  });

  test('is left alone for a rule that did not run, and in a page that is no prompt', async () => {
    const policy = `# antecede-ignore endless-wait -- pedantic\n${withStrayNodes()}`;
    expect(await found(policy, { 'README.md': '<!-- antecede-ignore dead-end -->' })).toEqual([]);
  });

  test('covers a sentence of a prompt, in Markdown or in a string below it', async () => {
    const sentence = 'Call `lookup_invoice` before you answer.';
    const comment = 'antecede-ignore unknown-tool-in-prompt -- added by the host';
    const policy = (prompt: string) =>
      `tools:\n  get_order: { effect: read, description: Looks. }\nagents:\n  a:\n    tools: [get_order]\n    maxSteps: 3\n${prompt}`;
    const inFile = policy('    prompt: { file: p.md }');
    expect(await found(inFile, { 'p.md': `Be brief.\n${sentence}` })).toHaveLength(1);
    expect(await found(inFile, { 'p.md': `<!-- ${comment} -->\nBe brief.\n${sentence}` })).toEqual(
      [],
    );
    expect(
      await found(policy(`    # ${comment}\n    prompt: |\n      Be brief.\n      ${sentence}\n`)),
    ).toEqual([]);
  });

  test.each([
    ['a.ts', '// antecede-ignore r -- why\n// more\n\nyes\nno', ['r']],
    ['a.ts', '/* antecede-ignore r, s */\nyes\nno', ['r', 's']],
    ['a.py', '# antecede-ignore r -- why\n@tool\nyes\nno', ['r']],
    ['a.md', '<!-- antecede-ignore r-->\n- first\n  yes\n- no', ['r']],
    ['a.md', '<!-- antecede-ignore r -- why -->\n\nfirst\nyes\n\nno', ['r']],
  ])('in %s: %j', (file, text, rules) => {
    const ignores = ignoresOf(file, text);
    expect(ignores.map(({ span }) => text.slice(span.start, span.end))).toEqual(rules);
    expect(text.slice(0, ignores[0].covers.end)).toMatch(/yes\n$/);
  });

  // `@no` stands for the directive where it is only text, and `@yes` where it is a comment.
  test.each([
    ['a.ts', 'f("// @no", \'see // @no\'); // @yes'],
    ['a.ts', 'const prompt = `\n// @no\n${a /* @yes */}\n# @no\n`;'],
    ['a.ts', 'const pattern = / # @no/;\nf(a,\n  // @yes\n);'],
    ['a.tsx', 'const a = <p>\n// @no\n{/* @yes */}\n</p>;'],
    ['a.py', 'a = "é😀 see # @no"  # @yes'],
    ['a.py', 'def f():\n    """\n    # @no\n    """\n    # @yes\n    return f"{a} # @no"'],
    ['a.yaml', 'a: "see # @no" # @yes\n"b # @no": see // @no'],
    ['a.yaml', 'prompt: | # @yes\n  Help.\n  # @no\n  <!-- @no -->\n# @yes\nnext: 1'],
    ['a.json', '{"note": "see # @no, // @no",\n// @yes\n"a": 1}'],
    ['a.md', '# @no\n\nSee // @no\n\n * @no\n\n<!-- @yes -->\nHelp.'],
    ['a.md', '```html\n<!-- @no -->\n```\n\nWrite `a <!-- @no -->`.\n<!-- @yes -->'],
    ['a.md', '---\n# @yes\ndescription: "see # @no"\n---\n# @no'],
    ['a.j2', '{# @yes #}\n# @no'],
  ])('is read only from a comment of %s: %j', (file, marked) => {
    const text = marked.replace(/@(yes|no)/g, 'antecede-ignore $1 -- why');
    expect(ignoresOf(file, text).map(({ rule }) => `@${rule}`)).toEqual(marked.match(/@yes/g));
  });

  test('is judged in a Python file that holds no agent', () => {
    const files = { 'util.py': '# antecede-ignore dead-end -- old\nx = 1' };
    const { stdout } = antecede(folderWith({ 'antecede.yaml': withStrayNodes(), ...files }), [
      'check',
    ]);
    expect(stdout).toContain('warning[unused-ignore]');
  });
});

describe('rules and overrides', () => {
  const override = (files: string, rules: string) =>
    `  - { files: ['${files}'], rules: { ${rules} } }\n`;

  test.each([
    ['rules: { missing-evidence: note }', ['note missing-evidence 10']],
    ['rules: { missing-evidence: off }', []],
    [`overrides:\n${override('*.yaml', 'missing-evidence: off')}`, []],
    [
      `rules: { missing-evidence: off }\noverrides:\n${override('*.yaml', 'missing-evidence: warning')}`,
      ['warning missing-evidence 10'],
    ],
    [
      `overrides:\n${override('legacy/**', 'missing-evidence: off')}`,
      ['error missing-evidence 10', 'warning unused-ignore 12'],
    ],
    [
      `overrides:\n${override('*.yaml', 'dead-end: off')}${override('*.yaml', 'no-exit: error')}`,
      ['error missing-evidence 10', 'warning unused-ignore 12'],
    ],
  ])('%j', async (settings, expected) => {
    expect(await found(EARLY_PAYMENT + settings)).toEqual(expected);
  });

  test('a pedantic rule runs when it is given a severity', async () => {
    const policy = withStrayNodes().replace(
      'first: { tool: look, next: end }',
      'first: { approval: [look], next: go }\n      go: { tool: look, next: end }',
    );
    expect(await found(policy)).toEqual([]);
    expect(await found(`${policy}rules: { endless-wait: error }`)).toEqual([
      'error endless-wait 7',
    ]);
  });

  test('a guess is at most a warning, unless the policy sets a level', async () => {
    const policy =
      'tools:\n  delete_account: { description: For the support desk. }\nagents:\n  a: { tools: [delete_account], maxSteps: 3 }\n';
    expect(await found(policy)).toContain('warning unguarded-action 4');
    expect(await found(`${policy}rules: { unguarded-action: error }`)).toContain(
      'error unguarded-action 4',
    );
  });
});
