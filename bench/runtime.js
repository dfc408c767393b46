// What the guard adds to a call, and how replay's memory goes with the number of runs.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createGuard } from '../dist/guard.js';
import { measureNode, median, withProject } from './measure.js';

const CLI = fileURLToPath(new URL('../bin/antecede.js', import.meta.url));
const POLICY = readFileSync(
  new URL('../fixtures/refund-guarded/antecede.yaml', import.meta.url),
  'utf8',
);
// Left alone, V8 lets garbage pile up as a process goes on. With a small heap, only what is kept shows.
const SMALL_HEAP = ['--max-old-space-size=32', '--max-semi-space-size=2'];
const SAMPLE = 2_000;
const TOOLS = { verify_return: () => ({ received: true }), issue_refund: () => 'paid' };

/** Checks and refunds new orders, so that the session grows. Gives the mean of each pair of calls, in microseconds. */
async function refundOrders(tools, first, calls) {
  const times = [];
  for (let order = first; order < first + calls / 2; order++) {
    const args = { order_id: `order-${order}`, amount: 20 };
    const started = performance.now();
    await tools.verify_return(args);
    const result = await tools.issue_refund(args);
    times.push((performance.now() - started) * 500);
    if (result !== 'paid') throw new Error(result.message);
  }
  return times;
}

async function guardOverhead() {
  const guard = createGuard(POLICY, { approve: () => true });
  const long = guard.session('long').wrap(TOOLS);
  await refundOrders(long, 0, 100_000);
  // Turn about, so that both are measured with the same compiled code and the same load on the machine.
  const [early, late, bare] = [[], [], []];
  for (let round = 0; round < SAMPLE / 20; round++) {
    const short = guard.session(`short-${round}`).wrap(TOOLS);
    await refundOrders(short, 0, 100);
    early.push(...(await refundOrders(short, 100, 20)));
    late.push(...(await refundOrders(long, 100_000 + round * 20, 20)));
    bare.push(...(await refundOrders(TOOLS, 0, 20)));
  }
  const added = (times) => `${(median(times) - median(bare)).toFixed(1)} µs`;
  return [
    { name: 'guard, per call, after 100 calls', measured: added(early), target: 'under 50 µs' },
    { name: 'guard, per call, after 100,000 calls', measured: added(late), target: 'no more' },
  ];
}

/** Every other run refunds with no check, and each lacks an approval. */
function recordedRun(index) {
  const args = JSON.stringify({ order_id: `order-${index}`, amount: 20 });
  const messages = Object.keys(TOOLS)
    .slice(index % 2)
    .flatMap((name) => [
      { role: 'assistant', tool_calls: [{ id: name, function: { name, arguments: args } }] },
      { role: 'tool', tool_call_id: name, content: JSON.stringify(TOOLS[name]()) },
    ]);
  return `${JSON.stringify({ id: `run-${index}`, messages })}\n`;
}

async function replayMemory() {
  const rows = [];
  for (const runs of [1_000, 10_000, 100_000]) {
    const log = Array.from({ length: runs }, (_, index) => recordedRun(index)).join('');
    const { time, memory } = await withProject(
      { 'antecede.yaml': POLICY, 'runs.jsonl': log },
      (folder) =>
        measureNode([
          ...SMALL_HEAP,
          CLI,
          'replay',
          join(folder, 'runs.jsonl'),
          '--config',
          join(folder, 'antecede.yaml'),
        ]),
    );
    rows.push({
      name: `replay, ${runs.toLocaleString('en')} runs, 32 MB heap`,
      measured: `${time.toFixed(0)} ms, ${memory.toFixed(0)} MB`,
      target: 'memory does not grow',
    });
  }
  return rows;
}

export async function runtime() {
  return [...(await guardOverhead()), ...(await replayMemory())];
}
