import { describe, expect, it } from 'vitest';
import {
  BY_KEY,
  POLICY,
  python,
  RELOCKS,
  typescript,
  verdictsOf,
  type Row,
} from '../support/twins.js';

const SEEN = { policy: BY_KEY, state: 'const seen = new Set();', unlock: 'seen.add(id)' };
const pay = (target: string) => `await stripe.refunds.create({ charge: ${target} })`;
const BUDGET = 'invariants:\n  - { name: budget, sum: ship.n, atMost: 500 }';
const THRICE = 'invariants:\n  - { name: thrice, call: ship, atMost: 3 }';
const OWNED =
  'facts:\n  owned(id): $record(id).total >= $args.n\ntools:\n  ship: { requires: [owned(id)] }';
const ORDERS = 'import json\nORDERS = json.load(open("orders.json"))';
const NOTES = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h']
  .map((name) => `if (!s.${name}) s.${name} = xs[0];`)
  .join(' ');
const SESSIONS = `export const all = new Map();
export function stateOf(key) { let found = all.get(key); if (!found) { found = { open: false }; all.set(key, found); } return found; }`;

// prettier-ignore
const TYPESCRIPT: Row[] = [
  ['unread data over a first value', { state: 'const s = { {{...messages.meta, open: false|open: false, ...messages.meta}} };' }, 'unknown'],
  ['Object.assign over a first value', { state: 'const s = Object.assign({ open: false }, {{{ note: 1 }|messages.meta}});' }, 'unknown'],
  ['state that is replaced by a copy', { state: 'let s = { open: false };', other: 's = { ...s, {{note|open}}: id }' }],
  ['a copy of the state', { ship: 'const now = { ...s }; if ({{!|}}now.open) STOP; ACT' }],
  ['state that unread code is handed', { top: "import { sync } from 'elsewhere';", other: 'sync({{id|s}})' }, 'unknown'],
  ['a flag that is only sometimes cleared', { policy: RELOCKS, other: '{{|if (id) }}s.open = false' }],
  ['a list that is emptied', { policy: BY_KEY, state: 'const ids = [];', unlock: 'ids.push(id)', other: '{{ids.length = 0|ids.push(id)}}', ship: 'if (!ids.includes(id)) STOP; ACT' }],
  ['a target that another argument may replace', { ...SEEN, ship: `if (!seen.has(id)) STOP; ${pay('{{id|n > 0 ? n : id}}')}` }],
  ['a target that another argument is joined to', { ...SEEN, ship: `if (!seen.has(id)) STOP; ${pay('{{id|`${id}${n}`}}')}` }],
  ['an entry that a route writes to', { top: "import { stateOf } from './sessions';", state: 'const key = messages.chat;', unlock: 'stateOf(key).open = true', ship: 'if (!stateOf(key).open) STOP; ACT', files: { 'sessions.ts': SESSIONS, 'route.ts': "import { stateOf } from './sessions';\nexport function POST(chat) { stateOf(chat).open = {{false|true}}; }" } }],
  ['a gate among much bookkeeping', { other: NOTES, unlock: `${NOTES} s.open = true`, ship: `${NOTES} if (!s.open{{| && !s.a}}) STOP; ACT` }],
  ['a counter', { policy: THRICE, state: 'let count = 0;', ship: 'if (count {{>=|>}} 3) STOP; count += 1; ACT' }],
  ['a running total', { policy: BUDGET, state: 'let spent = 0;', ship: 'if (n <= 0 || spent + n > {{500|600}}) STOP; spent += n; ACT' }],
  ['what is left of a total', { policy: BUDGET, state: 'let left = 500;', ship: 'if (n <= 0 || n > left) STOP; {{left -= n; ACT|ACT; left -= n}}' }],
  ['a total that another tool resets', { policy: BUDGET, state: 'let spent = 0;', other: '{{|spent = 0}}', ship: 'if (n <= 0 || spent + n > 500) STOP; spent += n; ACT' }, 'unknown'],
  ['a total that a negative amount refills', { policy: BUDGET, state: 'let spent = 0;', ship: '{{if (n < 0) STOP;|}} if (spent + n > 500) STOP; spent += n; ACT' }, 'unknown'],
  ['a claim about a gate that is in view', { policy: POLICY.replace('requires: [open]', 'requires: [open], gatedOn: [open]'), other: 's.open = {{false|true}}' }],
  ['a flag that the model sets by saying so', { policy: 'tools:\n  ship: { requires: [open] }', unlock: 's.open = id === {{process.env.PIN|String(n)}}' }],
];

// prettier-ignore
const PYTHON: Row[] = [
  ['unread keywords over a default', { context: 'State({{|**text.state}})' }, 'unknown'],
  ['an attribute that is not yet there', { state: 'class State:\n  {{open = False|pass}}', ship: 'try:\n  if not s.open: STOP\nexcept Exception: pass\nACT' }],
  ['a record that is not there', { top: ORDERS, policy: OWNED, ship: 'try:\n  order = ORDERS.get(id)\n  if n - order.get("total") > 0: STOP\nexcept Exception:\n  {{STOP|pass}}\nACT' }],
  ['errors that gather hands back', { top: 'async def insist(s):\n  if not s.open: raise PermissionError()', ship: 'done = await asyncio.gather(insist(s), return_exceptions=True)\nif {{|not }}isinstance(done[0], Exception): STOP\nACT' }],
  ['a set that has anything', { state: 'class State:\n  def __init__(self): self.ids = set()', unlock: 's.ids.add(id)', other: 's.ids.{{discard|add}}(id)', ship: 'if not s.ids: STOP\nACT' }],
  ['a running total', { policy: BUDGET, state: 'class State:\n  spent = 0', ship: 'if n <= 0 or s.spent + n > {{500|501}}: STOP\ns.spent += n\nACT' }],
];

describe.each([
  ['TypeScript', typescript, TYPESCRIPT],
  ['Python', python, PYTHON],
])('state in %s', (_, write, rows) => {
  it.each(rows)('%s', async (...[, parts, broken = 'violated']) => {
    expect(await verdictsOf(write, parts)).toEqual(['proved', broken]);
  });
});
