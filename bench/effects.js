// Scores effect inference against what tools' own authors say. Usage: node bench/effects.js FOLDER
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const CLI = fileURLToPath(new URL('../bin/antecede.js', import.meta.url));

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const nameOf = (tool) => (tool?.function ?? tool)?.name;

function toolsIn(path) {
  const document = readJson(path);
  const tools = document?.tools ?? document;
  return Array.isArray(tools) && tools.every(nameOf) ? tools : [];
}

/** Whether the author says that a tool only reads. Undefined where they do not say. */
function readsByAuthor(tool, types) {
  const type = types.get(nameOf(tool));
  if (type) return type !== 'WRITE';
  const { readOnlyHint, destructiveHint } = tool.annotations ?? {};
  return readOnlyHint ?? (destructiveHint ? false : undefined);
}

function inferWithoutHints(tools) {
  const folder = mkdtempSync(join(tmpdir(), 'antecede-effects-'));
  try {
    const stripped = tools.map((tool) => ({ ...tool, annotations: undefined }));
    writeFileSync(join(folder, 'tools.json'), JSON.stringify({ tools: stripped }));
    const output = execFileSync(process.execPath, [CLI, 'model', folder, '--format', 'json']);
    return new Map(JSON.parse(output).tools.map(({ name, effect }) => [name, effect]));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function judge(path) {
  const typesPath = join(dirname(path), 'tool-types.json');
  const types = new Map(existsSync(typesPath) ? Object.entries(readJson(typesPath)) : []);
  const labelled = toolsIn(path).filter((tool) => readsByAuthor(tool, types) !== undefined);
  if (labelled.length === 0) return [];
  const effects = inferWithoutHints(labelled);
  return labelled.map((tool) => ({
    stated: readsByAuthor(tool, types),
    inferred: effects.get(nameOf(tool)) === 'read',
  }));
}

function share(part, whole) {
  const percent = whole.length > 0 ? ((100 * part.length) / whole.length).toFixed(1) : '-';
  return `${part.length}/${whole.length} (${percent}%)`;
}

function summary(results) {
  const agreed = results.filter(({ stated, inferred }) => stated === inferred);
  const changing = results.filter(({ stated }) => !stated);
  const missed = changing.filter(({ inferred }) => inferred);
  return {
    'read-only or not agrees': share(agreed, results),
    'changing, taken for reads': share(missed, changing),
  };
}

const [folder] = process.argv.slice(2);
if (!folder || !existsSync(folder)) {
  console.error('Usage: node bench/effects.js FOLDER, where FOLDER holds tool lists in JSON');
  process.exit(2);
}
const lists = readdirSync(folder, { recursive: true })
  .filter((file) => file.endsWith('.json'))
  .sort()
  .map((file) => [file, judge(join(folder, file))])
  .filter(([, results]) => results.length > 0);
lists.push(['all', lists.flatMap(([, results]) => results)]);
console.table(Object.fromEntries(lists.map(([file, results]) => [file, summary(results)])));
