import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { check } from '../support/project.js';

const FOLDER = 'fixtures/cases';

// Each case states its right result in comments.
describe.each(readdirSync(FOLDER))('%s', (name) => {
  const text = readFileSync(`${FOLDER}/${name}`, 'utf8');
  const stated = [...text.matchAll(/^# ((?:expect|finding|no-finding) .*|clean)$/gm)].map(
    (match) => match[1],
  );

  test.each(stated)('%s', async (statement) => {
    const { findings, obligations } = await check({ 'antecede.yaml': text });
    const [keyword, ...words] = statement.split(' ');
    const rules = findings.map(({ rule }) => rule);
    if (keyword === 'finding') expect(rules).toContain(words[0]);
    else if (keyword === 'no-finding') expect(rules).not.toContain(words[0]);
    else if (keyword === 'clean')
      expect(findings.filter(({ severity }) => severity !== 'note')).toEqual([]);
    else {
      const [verdict, tool, fact] = words;
      const meant = obligations.filter((each) =>
        tool === 'invariant'
          ? each.kind === 'invariant' && each.name === fact
          : each.kind === 'requires' && each.tool === tool && each.fact === fact,
      );
      expect(new Set(meant.map((each) => each.verdict))).toEqual(new Set([verdict]));
    }
  });
});
