// Writes the policy's types and validator from its schema. With --check, fails if they are stale.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import Ajv from 'ajv';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { compile } from 'json-schema-to-typescript';

const HEADER = '// Generated from schema.json by scripts/generate-policy.js. Do not edit.\n';
const schema = JSON.parse(readFileSync('src/policy/schema.json', 'utf8'));

function types() {
  // The pattern for `x-` keys would become an index signature, and hide misspelt keys.
  const closed = structuredClone(schema);
  delete closed.patternProperties;
  return compile(closed, 'PolicyDocument', { bannerComment: HEADER, ignoreMinAndMaxItems: true });
}

function validator() {
  const ajv = new Ajv({
    allErrors: true,
    allowUnionTypes: true,
    inlineRefs: false,
    messages: false,
    verbose: true,
    code: { source: true, esm: true, lines: true },
  });
  const code = standaloneCode(ajv, ajv.compile(schema));
  if (code.includes('require(')) throw new Error('The validator must not need ajv at run time.');
  return `${HEADER}// @ts-nocheck\n${code.replace('export default', 'void')}\n`;
}

const outputs = [
  ['src/policy/document.generated.ts', await types()],
  ['src/policy/validate.generated.ts', validator()],
];
for (const [path, content] of outputs) {
  if (!process.argv.includes('--check')) writeFileSync(path, content);
  else if (!existsSync(path) || readFileSync(path, 'utf8') !== content) {
    console.error(`${path} is stale. Run: npm run generate`);
    process.exitCode = 1;
  }
}
