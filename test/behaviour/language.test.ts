import { describe, expect, it } from 'vitest';
import {
  BY_KEY,
  CAPPED,
  python,
  RELOCKS,
  typescript,
  verdictsOf,
  type Row,
} from '../support/twins.js';

const IDS = {
  policy: BY_KEY,
  state: 'const ids = [];',
  unlock: 'ids.push(id)',
  ship: 'if (!ids.includes(id)) STOP; ACT',
};
const COUNT = { state: 'let count = 0;', unlock: 'count = 1' };
const INSIST = 'if (!s.open) throw new Error()';

// prettier-ignore
const TYPESCRIPT: Row[] = [
  ['a variable that a later round sees', { ship: 'let may = s.open; for (const x of xs) { if (may) ACT; may = {{false|true}}; }' }],
  ['a field that a later round sees', { ship: 'const o = { may: s.open }; for (const x of xs) { if (o.may) ACT; o.may = {{false|true}}; }' }],
  ['a value that takes two rounds to arrive', { ship: 'const o = { a: s.open, b: false }; for (const x of xs) { if (o.a) ACT; o.a = o.b; o.b = {{false|true}}; }' }],
  ['a loop that ends by a field', { ship: 'const o = { more: true }; while (o.more) o.more = false; {{if (!s.open) STOP;|}} ACT' }],
  ['do...while', { ship: '{{while (s.open) { ACT; break; }|do { ACT; } while (s.open && n < 0);}}' }],
  ['a labelled continue', { ship: 'rows: for (const x of xs) { for (const y of [0]) if (!s.open) continue {{rows|}}; ACT; }' }],
  ['a labelled break', { ship: 'all: { for (const y of [0]) if (!s.open) break {{all|}}; ACT; }' }],
  ['a postfix step', { ship: 'let k = s.open ? 1 : 0; if ({{k--|k-- + 1}} < 1) STOP; ACT' }],
  ['Reflect.set', { other: 'Reflect.set(s, {{"memo"|"open"}}, true)' }],
  ['defineProperty', { other: 'Object.defineProperty(s, {{"memo"|"open"}}, { value: true })' }],
  ['apply', { top: 'function force() { this.open = true; }', other: 'force.apply({{[]|s}})' }],
  ['lodash', { top: "import { get, merge } from 'lodash';", other: '{{get|merge}}(s, JSON.parse(id))' }],
  ['a path in lodash', { top: "import _ from 'lodash';", other: '_.set(s, {{"memo.text"|"open"}}, true)' }],
  ['a computed key of a local object', { ship: 'const o = { may: s.open }; o[id] = {{false|true}}; if (!o.may) STOP; ACT' }],
  ['splice', { ...IDS, other: 'ids.splice(0, 1{{|, id}})' }],
  ['fill', { ...IDS, other: 'ids.{{indexOf|fill}}(id)' }],
  ['an item that is assigned', { ...IDS, other: '{{ids.pop()|ids[0] = id}}' }],
  ['a borrowed method', { ...IDS, other: 'Array.prototype.{{concat|push}}.call(ids, id)' }],
  ['a method that is not known', { ...IDS, other: 'ids.{{lastIndexOf|absorb}}(id)' }],
  ['a setter', { state: 'const s = { open: false, set memo(v) { this.open = {{false|true}}; } };', other: 's.memo = id' }],
  ['a decorator', { top: `function mute(t, k, d) { const f = d.value; d.value = (s) => {{f(s)|0}}; } class Lock { @mute test(s) { ${INSIST}; } }`, ship: 'new Lock().test(s); ACT' }],
  ['a deep copy', { top: 'const START = { lock: { open: false } };', state: 'const s = {{structuredClone|Object.assign}}(START).lock;' }],
  ['a generator', { top: `function* steps(s) { ${INSIST}; yield 1; }`, ship: '{{for (const x of steps(s));|steps(s);}} ACT' }, 'unknown'],
  ['a late rejection', { ship: 'await new Promise((yes, no) => { {{|yes();}} if (!s.open) no(); yes(); }); ACT' }],
  ['loose equality', { ...COUNT, ship: 'if (count {{==|===}} "0") STOP; ACT' }],
  ['the text of a flag', { ship: 'if (`${s.open}` === {{"false"|""}}) STOP; ACT' }],
  ['parseInt', { policy: CAPPED, ship: 'if ({{Number|parseInt}}(n) > 20) STOP; ACT' }, 'unknown'],
  ['a list of problems', { ship: 'const bad = []; if (n < 0) bad.push(1); if (!s.open) bad.push(2); {{|bad.pop();}} if (bad.length) STOP; ACT' }],
];

const SEEN = {
  policy: BY_KEY,
  unlock: 's.seen.append(id)',
  ship: 'if id not in s.seen: STOP\nACT',
};
const LISTED = { ...SEEN, state: 'class State:\n  def __init__(self): self.seen = []' };
const PLAIN = 'class State:\n  open = False\n';
const MODEL = 'class State(pydantic.BaseModel):\n  open: bool = False\n';
const GATE = 'def insist(s):\n  if not s.open: raise ValueError()';
const step = (bases, first) =>
  `class Step(${bases}):\n  A = ${first}\n  B = "b"\nclass State:\n  step = Step.A`;

// prettier-ignore
const PYTHON: Row[] = [
  ['a variable that a later round sees', { ship: 'may = s.open\nfor x in xs:\n  if may: ACT\n  may = {{False|True}}' }],
  ['__dict__', { other: 's.__dict__.update({{memo|open}}=True)' }],
  ['vars', { other: 'vars(s)[{{"memo"|id}}] = True' }],
  ['object.__setattr__', { other: 'object.__setattr__(s, {{"memo"|"open"}}, True)' }],
  ['a slice that is assigned', { ...LISTED, other: 's.seen[1:] = [{{|id}}]' }],
  ['a setter', { state: `${PLAIN}  @property\n  def memo(self): pass\n  @memo.setter\n  def memo(self, v): self.open = {{False|True}}`, other: 's.memo = id' }],
  ['__setattr__', { state: `${PLAIN}  def __setattr__(self, k, v): super().__setattr__({{k|"open"}}, v)`, other: 's.memo = True' }],
  ['__getattr__', { state: 'class State:\n  def __getattr__(self, k): return {{False|True}}' }],
  ['__len__', { state: `${PLAIN}  def {{__len__|size}}(self): return 1 if self.open else 0`, ship: 'if not s: STOP\nACT' }],
  ['__contains__', { state: `${PLAIN}  def __contains__(self, k): return {{self.open|True}}`, ship: 'if id not in s: STOP\nACT' }],
  ['model_post_init', { state: `${MODEL}  def model_post_init(self, c): self.open = {{False|True}}` }],
  ['a model validator', { state: `${MODEL}  @pydantic.model_validator(mode="after")\n  def v(self):\n    self.open = {{False|True}}\n    return self` }],
  ['a field validator', { state: `${MODEL}  @pydantic.field_validator("open")\n  @classmethod\n  def v(cls, x): return {{x|not x}}`, context: 'State(open=False)' }],
  ['a cached context', { top: '{{|@functools.cache}}\ndef make(): return State()', context: 'make()' }],
  ['a cached test', { policy: RELOCKS, state: PLAIN, top: '{{|@functools.lru_cache(8)}}\ndef may(s): return s.open', other: 's.open = False', ship: 'if not may(s): STOP\nACT' }, 'unknown'],
  ['a cached property', { policy: RELOCKS, state: `${PLAIN}  @{{property|functools.cached_property}}\n  def may(self): return self.open`, other: 's.open = False', ship: 'if not s.may: STOP\nACT' }, 'unknown'],
  ['a default that is shared', { ...SEEN, state: 'class State:\n  def __init__(self, seen={{None|[]}}): self.seen = [] if seen is None else seen' }],
  ['a singleton', { state: `${PLAIN}  it = None\n  def __new__(cls):\n    {{return super().__new__(cls)|cls.it = cls.it or super().__new__(cls)}}\n    return cls.it` }],
  ['a metaclass', { state: 'class Once(type):\n  made = {}\n  def __call__(cls):\n    if cls not in cls.made: cls.made[cls] = super().__call__()\n    return cls.made[cls]\nclass State(metaclass={{type|Once}}):\n  open = False' }],
  ['a copy of an instance', { top: 'START = State()', context: '{{copy.deepcopy(START)|START}}' }],
  ['dataclasses.replace', { top: 'START = State()', context: 'dataclasses.replace(START, open={{False|True}})' }],
  ['a generator expression', { top: GATE, ship: '{{list|}}(insist(x) for x in [s])\nACT' }, 'unknown'],
  ['a thread', { top: GATE, ship: '{{await |}}asyncio.to_thread(insist, s)\nACT' }],
  ['a closure in a comprehension', { ship: 'tests = [lambda {{v=v|}}: v for v in (s.open, True)]\nif not tests[0](): STOP\nACT' }],
  ['the truth of a member', { state: step('enum.{{Str|}}Enum', '""'), unlock: 's.step = Step.B', ship: 'if not s.step: STOP\nACT' }],
  ['a member and its value', { state: step('enum.Enum', '"a"'), unlock: 's.step = Step.B', ship: 'if s.step == {{Step.A|"a"}}: STOP\nACT' }, 'unknown'],
  ['zero and False', { state: 'class State:\n  k = 0', unlock: 's.k = 2', ship: 'if s.k {{==|is}} False: STOP\nACT' }],
  ['the text of a flag', { ship: 'if str(s.open) == {{"False"|"false"}}: STOP\nACT' }],
  ['BaseException', { top: 'class Halt({{Base|}}Exception): pass', ship: 'try:\n  if not s.open: raise Halt()\nexcept Exception: pass\nACT' }],
  ['range', { policy: CAPPED, ship: 'if n not in range({{21|22}}): STOP\nACT' }],
];

describe.each([
  ['TypeScript', typescript, TYPESCRIPT],
  ['Python', python, PYTHON],
])('%s is read as it runs', (_, write, rows) => {
  it.each(rows)('%s', async (...[, parts, broken = 'violated']) => {
    expect(await verdictsOf(write, parts)).toEqual(['proved', broken]);
  });
});
