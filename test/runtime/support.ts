import { readFileSync } from 'node:fs';
import { policyFromText } from '../../src/policy/read.js';
import { createRunState } from '../../src/policy/step/state.js';
import { replayTrace } from '../../src/runtime/replay/replayer.js';
import { Rulebook } from '../../src/runtime/rulebook.js';
import { readTraces } from '../../src/runtime/traces/read.js';
import { isDamage } from '../../src/runtime/traces/trace.js';

export const REFUND_POLICY = readFileSync('fixtures/refund-guarded/antecede.yaml', 'utf8');

/** A store that keeps text, and turns down a write that is out of date. */
export function sharedStore(rows = new Map<string, string>(), pause = async () => {}) {
  return {
    async get(key) {
      await pause();
      return JSON.parse(rows.get(key) ?? 'null');
    },
    async set(key, snapshot) {
      await pause();
      if ((JSON.parse(rows.get(key) ?? '{}').revision ?? 0) !== snapshot.revision - 1) return false;
      rows.set(key, JSON.stringify(snapshot));
    },
    delete: (key) => rows.delete(key),
  };
}

/** One call and its result, as OpenAI messages. */
export function exchange(name: string, args: object = {}, result: unknown = 'ok', id = 'c') {
  const content = typeof result === 'string' ? result : JSON.stringify(result);
  return [
    {
      role: 'assistant',
      tool_calls: [{ id, function: { name, arguments: JSON.stringify(args) } }],
    },
    { role: 'tool', tool_call_id: id, content },
  ];
}

export const jsonLines = (...records) =>
  records.map((record) => `${JSON.stringify(record)}\n`).join('');

/** Replays text in memory, in small chunks, so that records straddle them. */
export async function replay(policy: string, text: string, file = 'runs.jsonl') {
  const setting = {
    book: new Rulebook(policyFromText(policy), policy),
    stores: new Map(),
    counts: createRunState(),
  };
  const report = { traces: 0, violations: [], doubts: [], damaged: [] };
  for await (const read of readTraces([{ file, chunks: text.match(/[^]{1,37}/g) ?? [] }])) {
    if (isDamage(read)) {
      report.damaged.push(read);
      continue;
    }
    const { violations, doubts } = replayTrace(read, setting);
    report.traces++;
    report.violations.push(...violations);
    report.doubts.push(...doubts);
  }
  return report;
}
