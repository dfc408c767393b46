import { describe, expect, it } from 'vitest';
import { argumentMeanings, toExpression } from '../../src/code/expression.js';
import { pendingMeanings } from '../../src/code/pending.js';
import { conditionOf } from '../../src/code/logic.js';
import { Kit } from '../../src/loaders/kit/kit.js';
import { defineTool } from '../../src/loaders/kit/tools.js';
import type { Expression } from '../../src/model/expression.js';
import { createModel } from '../../src/model/model.js';
import { evaluate, show } from './support.js';

function written(expression: Expression | undefined): string {
  switch (expression?.kind) {
    case undefined:
      return '';
    case 'literal':
      return JSON.stringify(expression.value);
    case 'reference':
      return expression.path.join('.');
    case 'not':
      return `!${written(expression.operand)}`;
    case 'binary':
      return `(${written(expression.left)} ${expression.operator} ${written(expression.right)})`;
    case 'pending':
      return `${expression.which}[${expression.tools ?? ''}]`;
    default:
      return expression.kind;
  }
}

const TS_HEADER = `import { see } from 'lib'; import fs from 'node:fs'; import { createInterface } from 'node:readline/promises';
const rl = createInterface({});\n`;
const PY_HEADER = 'from lib import see, RunContext\nimport os\n';

async function functionIn(source: string, others = {}) {
  const isPython = /^(async )?def /m.test(source);
  const main = isPython
    ? { 'main.py': `${PY_HEADER}${source}\nsee(run)` }
    : { 'main.ts': `${TS_HEADER}${source}\nsee(run)` };
  const code = await evaluate({ ...main, ...others });
  return { code, run: code.callsOf(['lib'], 'see')[0].args[0].value };
}

async function toolIn(source: string, others = {}) {
  const { code, run } = await functionIn(source, others);
  const kit = new Kit(code, createModel());
  const tool = defineTool(kit, { name: 'tool', span: run.span, run });
  const gates = tool.contract.gates.map((gate) => {
    if (gate.kind === 'fact') return `fact ${gate.fact.name}(${gate.fact.keys.map(written)})`;
    if (gate.kind === 'other') return gate.description;
    return `${gate.kind} ${written(gate.kind === 'condition' ? gate.condition : gate.when)}`.trim();
  });
  return { tool, gates, traps: kit.implementations.get(tool).traps.map(({ kind }) => kind) };
}

describe('gates in a body', () => {
  it.each([
    [
      'const run = ({ p }, ctx) => { if (!ctx.verified) return "no"; fs.rmSync(p) }',
      ['fact verified()'],
    ],
    [
      'const run = ({ id }, ctx) => { const order = ctx.api.order(id); if (!ctx.verified) return; ctx.api.refund(order) }',
      ['fact verified()'],
    ],
    [
      'function need(c) { if (c.verified !== true) throw new Error() } const run = ({ p }, ctx) => { need(ctx); fs.rmSync(p) }',
      ['fact verified()'],
    ],
    [
      'function ok(c) { if (c.verified) return true; return false } const run = ({ p }, ctx) => ok(ctx) ? fs.rmSync(p) : "no"',
      ['fact verified()'],
    ],
    [
      'const seen = new Set(); export function look(p) { seen.add(p) } const run = ({ p }) => { if (!seen.has(p)) return; fs.rmSync(p) }',
      ['fact seen(p)'],
    ],
    [
      'const run = ({ n }) => { if (n <= 0 || n > 500) return; fs.rmSync("x") }',
      ['condition !(n <= 0)', 'condition !(n > 500)'],
    ],
    [
      'const run = async ({ p }) => { const a = await rl.question("ok?"); if (a.trim() !== "y") return; fs.rmSync(p) }',
      ['approval'],
    ],
    [
      'const run = async ({ n }) => { if (n > 9) { if (await rl.question("ok?") !== "y") return } fs.rmSync("x") }',
      ['approval (n > 9)'],
    ],
    [
      'const ask = () => new Promise((done) => rl.question("ok?", (a) => done(a === "y"))); const run = async ({ p }) => { if (await ask()) fs.rmSync(p) }',
      ['approval'],
    ],
    [
      'const run = ({ p }) => { if (!p.startsWith("/tmp")) return; fs.rmSync(p) }',
      ['`p.startsWith("/tmp")`'],
    ],
    [
      'const run = (_, ctx) => { if (ctx.verified) return "Refunded"; return "Refused" }',
      ['fact verified()'],
    ],
    [
      'def run(p: str, tool_context):\n  if not tool_context.state.get("verified"):\n    return "no"\n  os.remove(p)',
      ['fact verified()'],
    ],
    [
      'def run(p: str):\n  while True:\n    a = input("ok?").lower()\n    if a in ("y", "yes"):\n      break\n    if a == "n":\n      return\n  os.remove(p)',
      ['approval'],
    ],
    [
      'def need(c):\n  if not c.deps.ok:\n    raise ValueError()\ndef run(ctx: RunContext, p: str):\n  try:\n    need(ctx)\n  except ValueError:\n    return\n  os.remove(p)',
      ['fact ok()'],
    ],
  ])('reads %s', async (source, gates) => {
    expect(await toolIn(source)).toMatchObject({ gates, traps: [] });
  });

  it.each([
    ['const run = ({ n }, { api }) => { if (n > 9) api.payLarge(n); else api.paySmall(n) }'],
    ['const run = ({ id }, ctx) => { ctx.api.refund(id); if (ctx.verified) ctx.api.notify(id) }'],
    ['const run = ({ p }, ctx) => { fs.rmSync(p); if (!ctx.verified) return }'],
    ['const run = ({ p }, ctx) => { if (!ctx.verified) console.log("hm"); fs.rmSync(p) }'],
    ['const run = ({ p }, ctx) => { if (ctx.verified) fs.rmSync(p); else fs.unlinkSync(p) }'],
    [
      'const run = ({ p }, ctx) => { try { if (!ctx.verified) throw new Error() } catch {} fs.rmSync(p) }',
    ],
    [
      'const run = ({ p }) => { if (!p || !process.env.KEY) return; const f = fs.statSync(p); if (!f) return; fs.rmSync(p) }',
    ],
    ['const run = async ({ p }) => { if (await rl.question("ok?") === "n") fs.rmSync(p) }'],
    ['def run(p: str):\n  if input("ok?"):\n    os.remove(p)'],
  ])('finds none in %s', async (source) => {
    expect((await toolIn(source)).gates).toEqual([]);
  });

  it.each([
    [
      'const run = ({ p, confirmed }) => { if (!confirmed) return; fs.rmSync(p) }',
      ['self-approved'],
    ],
    [
      'function requestApproval() { console.log("ok"); return true } const run = ({ p }) => { if (requestApproval()) fs.rmSync(p) }',
      ['self-approved'],
    ],
    ['const run = async ({ p }) => { await rl.question("ok?"); fs.rmSync(p) }', ['ineffective']],
    [
      'const run = ({ confirmationNumber }) => { if (!confirmationNumber) return; fs.rmSync("x") }',
      [],
    ],
    ['const run = async () => { fs.rmSync(await rl.question("which?")) }', []],
  ])('tells what only looks like an approval in %s', async (source, traps) => {
    expect(await toolIn(source)).toMatchObject({ gates: [], traps });
  });
});

describe('effects and facts', () => {
  it('follows helpers, callbacks and tables to effects and the arguments that reach them', async () => {
    const helpers = {
      'files.ts':
        'import fs from "fs"; export const ACTIONS = { drop: (p) => [p].forEach((x) => fs.rmSync(x)), show: (p) => fs.readdirSync(p) }',
    };
    const { tool } = await toolIn(
      'import { ACTIONS } from "./files"; const run = ({ kind, p, note }) => ACTIONS[kind](`/a/${p}`)',
      helpers,
    );
    expect(tool.body.effects.map(({ effect, parameters }) => [effect, parameters])).toEqual([
      ['destructive', ['p']],
      ['read', ['p']],
    ]);
    expect(tool.body.resolved).toBe(true);
  });

  it('keeps a delete that no argument reaches, as a mild one', async () => {
    const load =
      'function load(p) { try { return fs.readFileSync(p) } catch { fs.rmSync("cache") } }';
    const { tool } = await toolIn(`${load} const run = ({ p }) => load(p)`);
    expect(tool.body).toMatchObject({
      resolved: true,
      effects: [{ effect: 'read' }, { effect: 'destructive', mild: true }],
    });
  });

  it('is unresolved when a call is not known', async () => {
    const { tool } = await toolIn('import { act } from "elsewhere"; const run = () => act()');
    expect(tool.body).toMatchObject({ resolved: false, effects: [] });
  });

  it('reads the flags that it sets and clears', async () => {
    const { tool } = await toolIn(
      'const run = ({ pin }, ctx) => { ctx.seen = true; ctx.quoted = false; if (pin === "1") ctx.verified = true }',
    );
    const { establishes, invalidates } = tool.contract;
    expect(establishes.map(({ fact, when }) => [fact.name, when?.kind])).toEqual([
      ['seen', undefined],
      ['verified', 'derived'],
    ]);
    expect(invalidates.map(({ name }) => name)).toEqual(['quoted']);
  });

  it('treats the state of a module that loads late as shared, and leaves it as it was', async () => {
    const state = {
      'state.ts':
        'export const state = { open: false, log: [] }; export function open() { state.open = true }',
    };
    const { code, run } = await functionIn('import { run } from "./tool"', {
      ...state,
      'tool.ts':
        'import fs from "fs"; import { state } from "./state"; export const run = (x) => { if (state.open) fs.rmSync("a"); state.log.push(1); return [...state.log] }',
    });
    const [first, second] = [code.summarise(run), code.summarise(run, [undefined])];
    expect(first.events.map(({ kind }) => kind)).toEqual(['call', 'write', 'return']);
    expect(show(second.result)).toBe(show(first.result));
  });
});

describe('tests of pending calls', () => {
  it.each([
    ['const run = (m) => m.tool_calls?.length > 0', 'any[]'],
    ['const run = (m) => m.tool_calls[0].name === "a"', 'first[a]'],
    [
      'const run = (m) => (m.tool_calls ?? []).some((c) => ["a", "b"].includes(c.name))',
      '(any[] && any[a,b])',
    ],
    ['const run = (m) => m.tool_calls.filter((c) => c.name === "a").length > 0', 'any[a]'],
    ['def run(m):\n  return any(c["name"] in {"a"} for c in m.tool_calls)', 'any[a]'],
    ['def run(m):\n  return all(c["name"] == "a" for c in m.tool_calls)', '!(any[] && !all[a])'],
    ['def run(m):\n  return bool([c for c in m.tool_calls if c["name"] == "a"])', 'any[a]'],
  ])('%s', async (source, expected) => {
    const { code, run } = await functionIn(source);
    const test = conditionOf(code.summarise(run).result, run.language);
    const meanings = (value) =>
      pendingMeanings()(value) ?? argumentMeanings(() => undefined)(value);
    expect(written(toExpression(test, meanings))).toBe(expected);
  });
});
