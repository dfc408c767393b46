import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

const COMMANDS = {
  typescript: [process.execPath, [here('node/main.js')]],
  python: ['python3', ['-B', '-W', 'ignore', here('python/main.py')]],
};

/** A process that answers each line of JSON with one, in order. */
function startWorker(command, args) {
  const child = spawn(command, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  const waiting = [];
  let failure;
  function fail(cause) {
    failure ??= new Error(`The judge runs its programs with ${command}, which failed: ${cause}`);
    for (const { reject } of waiting.splice(0)) reject(failure);
  }
  child.on('error', (error) => fail(error.message));
  child.on('close', (status) => fail(`it ended with status ${status}`));
  child.stdin.on('error', (error) => fail(error.message));
  createInterface(child.stdout).on('line', (line) => waiting.shift().resolve(JSON.parse(line)));
  return {
    ask: (request) =>
      new Promise((resolve, reject) => {
        if (failure) return reject(failure);
        waiting.push({ resolve, reject });
        child.stdin.write(`${JSON.stringify(request)}\n`);
      }),
    close: () => child.stdin.end(),
  };
}

/** Runs programs against the stand-ins, in one process for each language. */
export function openRunner() {
  const workers = {};
  return {
    /** Gives each scenario back with what happened in each step. Each starts the program afresh. */
    async execute({ seed, language, files, isScript, takesSession }, scenarios) {
      workers[language] ??= startWorker(...COMMANDS[language]);
      const request = { files, isScript, takesSession, scenarios };
      const { traces, error } = await workers[language].ask(request);
      if (error) throw new Error(`Program ${seed} does not run: ${error}`);
      return scenarios.map(({ rows, steps }, i) => ({
        rows,
        steps: steps.map((step, j) => ({ ...step, ...traces[i][j] })),
      }));
    },
    close: () => Object.values(workers).forEach((worker) => worker.close()),
  };
}
