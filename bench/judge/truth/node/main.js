// Runs TypeScript programs: a line of scenarios in, a line of traces out.
import { createInterface } from 'node:readline';
import { setImmediate } from 'node:timers/promises';
import { loaderOf } from './modules.js';
import { world } from './world.js';

// A check that nobody awaits rejects unheard, as it does in a server.
process.on('unhandledRejection', () => {});
Error.stackTraceLimit = 0;

async function start(load, { isScript, takesSession }) {
  const { reply } = load('agent.ts');
  const started = (isScript ? [] : [1, 2]).map((n) =>
    reply(takesSession ? { user: { id: `u${n}` } } : `u${n}`, `c${n}`, 'Hello'),
  );
  await Promise.race([...started, Promise.resolve()]);
  if (world.conversations.length !== (isScript ? 1 : 2)) throw new Error('it starts no run');
}

async function take(load, step) {
  const { conversation, tool, args, isRoute } = step;
  const body = { conversationId: `c${conversation + 1}`, ...args };
  world.begin(step);
  try {
    const result = await (isRoute
      ? load('route.ts').POST({ json: async () => body })
      : world.conversations[conversation][tool](args));
    world.trace.saidOk = result?.ok === true;
  } catch (error) {
    if (error instanceof ReferenceError) throw error;
    world.trace.threw = true;
  }
  // What the call left running belongs to it.
  await setImmediate();
  return world.trace;
}

async function tracesOf({ scenarios, ...program }) {
  const traces = [];
  for (const { rows, steps } of scenarios) {
    world.reset(rows);
    const load = loaderOf(program.files);
    await start(load, program);
    const trace = [];
    for (const step of steps) trace.push(await take(load, step));
    traces.push(trace);
  }
  return { traces };
}

for await (const line of createInterface(process.stdin)) {
  const answer = await tracesOf(JSON.parse(line)).catch((error) => ({ error: String(error) }));
  console.log(JSON.stringify(answer));
}
