import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { describe, expect, test } from 'vitest';
import { antecede, folderWith, HOME } from '../support/cli.js';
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
      shopRun(policy).results.map((result) => result.partialFingerprints);
    const [a, b] = fingerprints(withStrayNodes('a', 'b'));
    expect(a).not.toEqual(b);
    expect(fingerprints(withStrayNodes('b', 'a'))).toEqual([b, a]);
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
      /^::error file=apps\/my shop%2C é\/antecede\.yaml,line=10,endLine=10,col=\d+,endColumn=\d+,title=missing-evidence::.*%0Arun: .*%0Ahelp: .*\n$/,
    );
  });

  test('cannot be forged by a name', () => {
    const text = checkShop(inRepository(withStrayNodes('a\n::error::100%0A')), 'github');
    expect(text).toMatch(/^::warning [^\n]*100%250A[^\n]*\n$/);
  });
});
