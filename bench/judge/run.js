import { existsSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { Command, InvalidArgumentError } from 'commander';
import { verdictOf, writeProgram } from './analyzer.js';
import { generate } from './generate/program.js';
import { editsOf, judge } from './judge.js';
import { printReport } from './print.js';
import { printProgram } from './show.js';
import { missedTargets } from './targets.js';
import { cached } from './truth/cache.js';
import { openRunner } from './truth/runner.js';
import { truthOf } from './truth/search.js';

const BUILT = fileURLToPath(new URL('../../dist/index.js', import.meta.url));

const atLeast = (least) => (text) => {
  if (/^\d{1,15}$/.test(text) && Number(text) >= least) return Number(text);
  throw new InvalidArgumentError(`It must be a whole number, ${least} or more.`);
};

const command = new Command('npm run judge --')
  .description('Runs generated agents to learn the truth, and compares the verdicts with it.')
  .argument('[folder]', 'a new or empty folder for --write')
  .option('--count <n>', 'how many programs to judge', atLeast(1), 5000)
  .option('--seed <n>', "the first program's seed", atLeast(0), 1)
  .option('--edited <n>', 'how many of them to edit too (default: a tenth)', atLeast(0))
  .option('--show <seed>', 'print one program, its truth and its verdict', atLeast(0))
  .option('--write <seed>', 'write one program into the folder', atLeast(0))
  .option('--library <file>', 'the build to judge', BUILT)
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
  .parse();

function write(seed, folder) {
  if (folder === undefined) throw new Error('--write needs a folder after the seed');
  if (existsSync(folder) && readdirSync(folder).length > 0)
    throw new Error(`${folder} is not empty`);
  writeProgram(generate(seed), folder);
}

async function show(seed, { library, learn }) {
  const program = generate(seed);
  const result = {
    program,
    ...(await learn(program)),
    ...(await verdictOf(library, program, { withEffects: true })),
  };
  printProgram({ ...result, edits: await editsOf(result, { library, learn }) });
}

async function main(options, folder, runner) {
  if (options.write !== undefined) return write(options.write, folder);
  if (folder !== undefined) throw new Error(`a folder goes only with --write, but got ${folder}`);
  const library = await import(pathToFileURL(options.library).href);
  const learn = (program) => truthOf(program, runner);
  if (options.show !== undefined) return show(options.show, { library, learn });
  const { seed, count, edited = Math.ceil(count / 10) } = options;
  const results = await judge({ seed, count, edited, library, learn: cached(learn, tmpdir()) });
  printReport(results);
  const missed = missedTargets(results);
  console.log(missed.join('\n') || 'Every target is met.');
  process.exitCode = missed.length > 0 ? 1 : 0;
}

const runner = openRunner();
try {
  await main(command.opts(), command.args[0], runner);
} catch (error) {
  command.error(`error: ${error.message}`);
} finally {
  runner.close();
}
