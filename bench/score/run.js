import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { compare } from './compare.js';
import { printLanguage } from './print.js';

const LIBRARY = new URL('../../dist/index.js', import.meta.url);
const NOTHING = { tools: [], workflows: [] };

const program = new Command('npm run score --')
  .description('Scores the built library against labelled projects.')
  .argument('<labels>', 'a JSON list of labelled projects')
  .argument('<checkouts>', 'a folder that holds each repository as owner+name, owner/name or name')
  .option('--language <language>', 'only projects with this language label, such as ts or py')
  .option('--project <text>', 'only projects whose repository name holds this text')
  .option('--verbose', 'list every miss, error and warning')
  .parse();

function fail(message) {
  program.error(`error: ${message}`, { exitCode: 2 });
}

function readLabels(path) {
  let projects;
  try {
    projects = JSON.parse(readFileSync(path, 'utf8'));
  } catch (error) {
    fail(`cannot read ${path}: ${error.message}`);
  }
  if (!Array.isArray(projects)) fail(`${path} must hold a list of projects`);
  const broken = projects.findIndex(
    (project) => typeof project?.repo !== 'string' || !Array.isArray(project.tools),
  );
  if (broken >= 0) fail(`project ${broken + 1} of ${path} needs a "repo" and a list of "tools"`);
  return projects.map((project) => ({ dir: '.', language: 'unlabelled', ...project }));
}

/** A project that cannot be analysed stays in the totals, with everything missed. */
async function score(project, checkouts, { analyze, describeModel }) {
  const { repo, dir } = project;
  const checkout = [repo.replace('/', '+'), repo, repo.split('/').at(-1)]
    .map((name) => join(checkouts, name))
    .find((path) => existsSync(path));
  try {
    if (checkout === undefined) throw new Error(`it is not in ${checkouts}`);
    const model = await describeModel(join(checkout, dir));
    const { findings } = await analyze(join(checkout, dir));
    return { project, findings, checks: compare(project, model, findings) };
  } catch (error) {
    return { project, findings: [], checks: compare(project, NOTHING, []), problem: error.message };
  }
}

const [labels, checkouts] = program.args;
const { language, project: text = '', verbose } = program.opts();
const projects = readLabels(labels).filter(
  (project) => (language ?? project.language) === project.language && project.repo.includes(text),
);
if (projects.length === 0) fail(`no project in ${labels} matches`);
if (!existsSync(LIBRARY)) fail('the library is not built: run `npm run build` first');

const library = await import(LIBRARY.href);
const results = [];
for (const project of projects) results.push(await score(project, checkouts, library));
for (const name of new Set(projects.map((project) => project.language))) {
  const ofLanguage = results.filter((result) => result.project.language === name);
  printLanguage(name, ofLanguage, verbose);
}
