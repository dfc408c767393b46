import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { describe, expect, test } from 'vitest';
import { WEAKNESSES } from '../../rules/weaknesses.js';
import { lineHasher } from '../../src/report/line-hash.js';
import { antecede, folderWith, HOME, writeFiles } from '../support/cli.js';
import { CLEAN, EARLY_PAYMENT, longWorkflow, withStrayNodes } from '../support/policies.js';

const inRepository = (policy: string) =>
  folderWith({ '.git/HEAD': '', 'apps/my shop, é/antecede.yaml': policy });
const checkShop = (folder: string, format: string) =>
  antecede(join(folder, 'apps'), ['check', 'my shop, é', '--format', format]).stdout;

describe('SARIF', () => {
  const schema = JSON.parse(
    readFileSync(join(HOME, 'fixtures/sarif/sarif-2.1.0.schema.json'), 'utf8'),
  );
  const validate = new Ajv2020({ strict: false, validateFormats: false }).compile(schema);

  function runOf(text: string) {
    const log = JSON.parse(text);
    validate(log);
    expect(validate.errors).toBeNull();
    return log.runs[0];
  }
  const shopRun = (policy: string) => runOf(checkShop(inRepository(policy), 'sarif'));

  test('fits the schema, with help, related places and the run as a code flow', () => {
    const { tool, results } = runOf(
      antecede(HOME, ['check', 'fixtures/storefront', '-f', 'sarif']).stdout,
    );
    const result = results.find(({ ruleId }) => ruleId === 'missing-evidence');
    expect(tool.driver.rules[result.ruleIndex]).toMatchObject({
      id: 'missing-evidence',
      help: { markdown: expect.stringContaining('## How to fix it') },
    });
    expect(result.codeFlows[0].threadFlows[0].locations.at(-1).location.message.text).toContain(
      'issue_refund',
    );
    expect(result.relatedLocations.length).toBeGreaterThan(0);
    for (const { id } of result.relatedLocations) expect(result.message.text).toContain(`](${id})`);
  });

  test('has an empty list of results for a clean project', () => {
    expect(shopRun(CLEAN).results).toEqual([]);
  });

  test('gives encoded paths from the root of the repository', () => {
    const [{ locations }] = shopRun(EARLY_PAYMENT).results;
    expect(locations[0].physicalLocation.artifactLocation.uri).toBe(
      'apps/my%20shop%2C%20%C3%A9/antecede.yaml',
    );
  });

  test('keeps a fingerprint when lines move', () => {
    const fingerprints = (policy) =>
      shopRun(policy).results.map((result) => result.partialFingerprints['antecedeIdentity/v1']);
    const [a, b] = fingerprints(withStrayNodes('a', 'b'));
    expect(a).not.toEqual(b);
    expect(fingerprints(withStrayNodes('b', 'a'))).toEqual([b, a]);
  });

  test('gives the hash by which GitHub follows a line as it moves', () => {
    const hashOf = (policy) =>
      shopRun(policy).results[0].partialFingerprints.primaryLocationLineHash;
    expect(hashOf(EARLY_PAYMENT)).toBe(lineHasher(EARLY_PAYMENT)(10));
    expect(hashOf(`# Returns\n${EARLY_PAYMENT.replace(/^ +/gm, '$&$&')}`)).toBe(
      hashOf(EARLY_PAYMENT),
    );
  });

  test('scores and tags the rules that are about security, and no others', () => {
    const propertiesIn = (policy) =>
      Object.fromEntries(
        shopRun(policy).tool.driver.rules.map((rule) => [rule.id, rule.properties]),
      );
    const rules = propertiesIn(EARLY_PAYMENT);
    expect(rules['missing-evidence']).toMatchObject({
      'security-severity': '8.0',
      tags: expect.arrayContaining(['security', 'external/cwe/cwe-862']),
    });
    expect(rules['dead-end']).toEqual({ tags: ['workflow'], precision: 'high' });
    expect(Object.keys(rules)).toEqual(expect.arrayContaining(Object.keys(WEAKNESSES)));
    const lowered = propertiesIn(`${EARLY_PAYMENT}rules: { missing-evidence: note }`);
    expect(lowered['missing-evidence']['security-severity']).toBe('3.9');
  });

  test('keeps both ends of a run that is longer than GitHub takes', () => {
    const { locations } = shopRun(longWorkflow(1800)).results[0].codeFlows[0].threadFlows[0];
    expect(locations).toHaveLength(1000);
    expect(locations.at(-1).location.message.text).toContain('refund');
  });

  test('makes no link or placeholder of a name', () => {
    const [{ message }] = shopRun(withStrayNodes('[a](b) {0}')).results;
    expect(message.text).toContain('\\[a\\](b) {{0}}');
  });
});

describe('GitHub annotations', () => {
  test('are one escaped command per finding, at its path in the repository', () => {
    expect(checkShop(inRepository(EARLY_PAYMENT), 'github')).toMatch(
      /^::error file=apps\/my shop%2C é\/antecede\.yaml,line=10,endLine=10,col=\d+,endColumn=\d+,title=missing-evidence::apps\/my shop, é\/antecede\.yaml:10: .*%0Arun: .*%0Ahelp: .*\n$/,
    );
  });

  test.each([
    [10, /^::warning /],
    [13, /^::notice [^\n]*only 10 annotations[^\n]* has 3 more warnings\.\n::warning /],
  ])('say whether GitHub will show all %i', (count, opening) => {
    const names = Array.from({ length: count }, (_, index) => `n${index}`);
    const text = checkShop(inRepository(withStrayNodes(...names)), 'github');
    expect(text).toMatch(opening);
    expect(text.match(/^::warning /gm)).toHaveLength(count);
  });

  test('have paths from the checkout where it has no .git', () => {
    const runner = folderWith({ 'work/apps/shop/antecede.yaml': EARLY_PAYMENT });
    symlinkSync('work', join(runner, 'link'));
    const fileFrom = (cwd, path, env = {}) =>
      /file=([^,]*)/.exec(
        antecede(join(runner, cwd), ['check', path, '-f', 'github'], env).stdout,
      )?.[1];
    const env = { GITHUB_WORKSPACE: join(runner, 'link') };
    expect(fileFrom('work', 'apps/shop')).toBe('apps/shop/antecede.yaml');
    expect(fileFrom('work/apps/shop', '.', env)).toBe('apps/shop/antecede.yaml');
    writeFiles(runner, { '.git/HEAD': '' });
    expect(fileFrom('work/apps', 'shop', env)).toBe('apps/shop/antecede.yaml');
  });

  test('cannot be forged by a name', () => {
    const text = checkShop(inRepository(withStrayNodes('a\n::error::100%0A')), 'github');
    expect(text).toMatch(/^::warning [^\n]*100%250A[^\n]*\n$/);
  });
});

// The values are those that github/codeql-action's own tests expect.
test.each([
  ['', 1, 'c129715d7a2bc9a3:1'],
  [' a\nb\n  \t\tc\n d', 2, '54703d4cd895b18:1'],
  [' hello; \t\r\nworld!!!\r\n\n\r  \t\tGreetings\r End\r\n', 3, 'ce8ba1a563dcdaca:1'],
  ['Lorem ipsum dolor sit amet.\n'.repeat(10), 6, 'a7f2ff13bc495cf2:6'],
  ['Lorem ipsum dolor sit amet.\n'.repeat(10), 7, 'a7f2ff1481e87703:1'],
])('the hash of %j at line %i is %s', (text, line, hash) => {
  expect(lineHasher(text)(line)).toBe(hash);
});
