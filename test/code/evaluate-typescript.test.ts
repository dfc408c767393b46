import { describe, expect, it } from 'vitest';
import { callsOn, methodOf } from '../../src/code/origin.js';
import { evaluate, ts } from './support.js';

describe('values', () => {
  it.each([
    ['const a = 1, b = `x${a + 1}`; see(b)', "'x2'"],
    [
      'const base = {a: 1, b: 2}; const {a, ...rest} = {...base, c: 3}; see([a, rest])',
      '[1, {b: 2, c: 3}]',
    ],
    ['see(["a", "b"].map((x, i) => x + i).join("-"))', "'a0-b1'"],
    [
      'see(" a {x} {x} ".replace("{x}", "1").replace(/\\{x\\}/g, make()).trim())',
      "'a 1 ⟨lib.make()⟩'",
    ],
    ['see(Object.fromEntries(Object.entries({a: 1, b: 2}).filter(([k]) => k !== "a")))', '{b: 2}'],
    ['see(["a", "b"].reduce((all, k) => { all[k] = 1; return all }, {}))', '{a: 1, b: 1}'],
    ['see(process.env.X ? "a" : "b")', "'a' | 'b'"],
    ['const l = [1]; if (process.env.X) l.push(2); see(l)', '[1, 2?]'],
    ['see({a: 1, ...(process.env.X && {b: 2}), ...make()})', '{a: 1, b?: 2, ...lib.make()}'],
    ['let p = "a"; if (process.env.X) p += "b"; p += "c"; see(p)', "'a⟨'b' | ''⟩c'"],
    [
      'function f(k) { switch (k) { case 1: case 2: return "low"; default: return "high" } } see([f(2), f(3)])',
      "['low', 'high']",
    ],
    ['let found; for (const x of [1, 2, 3]) { if (x === 2) { found = x; break } } see(found)', '2'],
    ['let x = 1; function f() { if (process.env.X) { x = 2; return } x = 3 } f(); see(x)', '2 | 3'],
    ['const m = new Map([["a", 1]]); m.set("b", 2); see([...m.values()])', '[1, 2]'],
    [
      'class A { n = 1; constructor(private m) {} sum() { return this.n + this.m } } class B extends A { constructor() { super(2) } } see(new B().sum())',
      '3',
    ],
    ['see(await Promise.resolve(1).then((x) => x + 1))', '2'],
    [
      'const xs = [1, 2], out = []; for (let i = 0; i < xs.length; i++) out.push(xs[i]); see(out)',
      '[1, 2]',
    ],
    ['const KEY = ""; function main() { if (!KEY) throw new Error(); see(1) } main()', '1'],
    [
      'export class S { tools = []; run() { see(this.tools) } init() { this.tools = [1] } }',
      '[1] | []',
    ],
    ['import H from "handlebars"; see(H.compile("a {{ b }}")({ b: 1 }))', "'a 1'"],
    [
      'const all = {}; for (const d of make()) { all[d.i] ??= { n: "" }; all[d.i].n = d.n } for (const c of Object.values(all)) if (c.n === "x") see(1)',
      '1',
    ],
    [
      'let ok = false; function allow() { ok = true } while (make()) { if (ok) see(1); allow() }',
      '1',
    ],
    ['enum Kind { A = "a" } see(Kind.A)', "'a'"],
  ])('%s', async (source, expected) => {
    expect(await ts(source)).toEqual([expected]);
  });
});

describe('modules', () => {
  it('follows re-exports, namespaces, defaults and require', async () => {
    const others = {
      'a/index.ts': 'export * from "./b"; export { default as c } from "./c"',
      'a/b.ts': 'export const b = 1',
      'a/c.ts': 'export default 2',
      'd.js': 'module.exports = { d: 3 }',
    };
    const source =
      'import * as a from "./a"; const { d } = require("./d"); see([a.b, a.c, d, { ...a }])';
    expect(await ts(source, others)).toEqual(['[1, 2, 3, {b: 1, c: 2}]']);
  });

  it('sees a change that another file makes later', async () => {
    const other = { 'wire.ts': 'import { a } from "./main"; (a.handoffs as any).push("b")' };
    const source =
      'import { Agent } from "lib"; export const a = new Agent({ handoffs: [] }); see(a)';
    expect(await ts(source, other)).toEqual(["lib.Agent({handoffs: ['b']})"]);
  });

  it('reads prompt and data files', async () => {
    const source = `import fs from "node:fs"; import path from "path"; import data from "./data.json";
      see([fs.readFileSync(path.join(__dirname, "p", "a.md"), "utf8"), JSON.parse(fs.readFileSync(new URL("./data.json", import.meta.url))), data.k])`;
    expect(await ts(source, { 'p/a.md': 'Hello', 'data.json': '{"k": 1}' })).toEqual([
      "['Hello', {k: 1}, 1]",
    ]);
  });

  it('ends on cycles', async () => {
    const others = { 'a.ts': 'export * from "./b"', 'b.ts': 'export * from "./a"' };
    const source =
      'import { x } from "./a"; const f = (n) => f(n + 1); const o = {}; o.o = o; see([x, f(0)])';
    expect(await ts(source, others)).toEqual(['[unknown, unknown]']);
  });

  it('does not parse a file that cannot matter', async () => {
    const code = await evaluate({
      'main.ts': 'import "lib"; import { a } from "./unused"',
      'unused.ts': 'const = (',
    });
    expect(code.gaps).toEqual([]);
  });

  it.each(['x.push(...x)', 'x = x.concat(x)', 'y = { ...y, ...y }', 'z += z'])(
    'stays small when %s doubles a value',
    async (step) => {
      const source = `let x = [1], y = { ...make() }, z = 'a'; ${`${step};`.repeat(40)} see(1)`;
      expect(await ts(source)).toEqual(['1']);
    },
  );

  it('stays within its budget when calls multiply', async () => {
    const levels = Array.from(
      { length: 15 },
      (_, n) => `function f${n}() { ${`f${n + 1}();`.repeat(6)} }`,
    );
    expect(await ts(`${levels.join('\n')} function f15() {} f0(); see(1)`)).toEqual(['1']);
  });
});

describe('code that nobody is seen to call', () => {
  it('gives one value for each call of a factory, and none besides', async () => {
    const source =
      'function build(n) { see(n) } export function handler() { build(1); build(2) } build(3)';
    expect(await ts(source)).toEqual(['3', '1', '2']);
  });

  it('prefers a caller that knows the factory by another name', async () => {
    const other = {
      'route.ts': 'import other from "./main"; export const POST = () => make(() => other(1))',
    };
    expect(await ts('export default function (n) { see(n) }', other)).toEqual(['1']);
  });

  it('visits callbacks, and methods of classes that are never made', async () => {
    const source =
      'export class A { tools = [1]; run(x) { make({ on: () => see([this.tools, x]) }) } }';
    expect(await ts(source)).toEqual(['[[1], $x]']);
  });

  it('does not trust the first value of a flag that a function sets', async () => {
    const source =
      'let ready = false; export function run() { if (ready) see(1) } export function start() { ready = true }';
    expect(await ts(source)).toEqual(['1']);
  });

  it('keeps the calls on a builder in order, chained or not', async () => {
    const code = await evaluate({
      'main.ts':
        'import { Graph } from "lib"; const g = new Graph(); const h = g.a(); g.b(); h.c().compile().run()',
    });
    const [graph] = code.callsOf(['lib'], 'Graph');
    expect(callsOn(graph, 'compile').map(methodOf)).toEqual(['a', 'b', 'c', 'compile']);
  });
});
