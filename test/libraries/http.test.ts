import { describe, expect, it } from 'vitest';
import { bodiesAfter } from './support.js';

const python = bodiesAfter('a.py', 'import requests, httpx, stripe, os\nfrom pathlib import Path');
const script = bodiesAfter(
  'a.ts',
  `import axios from 'axios'; import Stripe from 'stripe'; import fs from 'fs'; import { Resend } from 'resend';
   const stripe = new Stripe('');`,
);

describe('HTTP', () => {
  it.each([
    [
      'fetch(`https://x.test/orders/${encodeURIComponent(a)}`)',
      'select https://x.test/orders/{} id == a',
    ],
    [
      'fetch(`${process.env.API}/orders/${a}/`, { method: "DELETE" })',
      'delete {process.env.API}/orders/{} id == a',
    ],
    [
      'fetch(`https://x.test/users/${b}/orders/${a}?u=${c}`)',
      'select https://x.test/users/{}/orders/{} all(id == a, ?)',
    ],
    ['fetch(`https://x.test/orders/old-${a}`)', 'select https://x.test/orders/old-{} ?'],
    [
      'axios.create({ baseURL: "https://x.test" }).patch(`/orders/${a}`, { note: b })',
      'update https://x.test/orders/{} id == a or throw',
    ],
    [
      'axios.get(`https://x.test/o/${a}`, { validateStatus: null })',
      'select https://x.test/o/{} id == a',
    ],
  ])('%s', async (body, expected) => {
    expect(await script.queries(body)).toBe(expected);
  });

  it('throws only where the status is certain to be raised', async () => {
    const get = 'r = requests.get(f"https://x.test/o/{a}")\n';
    expect(await python.queries(`${get}r.raise_for_status()`)).toMatch(/or throw$/);
    expect(await python.queries(`${get}if b: r.raise_for_status()`)).toMatch(/id == a$/);
  });

  it('reads the answer', async () => {
    expect(
      await python.readings(
        'r = httpx.get(f"https://x.test/o/{a}")\nreturn [r, r.json()["u"], r.json().get("u"), r.text]',
      ),
    ).toBe('envelope row.u row.u -');
    expect(
      await script.readings(
        'const r = await fetch(`https://x.test/o/${a}`); return [r.ok, (await r.json()).u, r.data, (await axios.get(`/o/${a}`)).data.u]',
      ),
    ).toBe('exists row.u - row.u');
  });
});

describe('targets', () => {
  it.each([
    ['stripe.refunds.create({ payment_intent: a, amount: b, metadata: { orderId: c } })', 'a'],
    ['stripe.subscriptions.update(a, { description: b })', 'a'],
    ['fs.writeFileSync(a, b); fs.renameSync(a, b)', 'a; a b'],
    [
      'fetch(`https://x.test/o/${a}/refund`, { method: "POST", body: JSON.stringify({ itemId: b, amount: c }) })',
      'a b',
    ],
    ['ctx.db.order.update({ where: { id: a, name: { contains: b } }, data: { note: c } })', 'a b'],
    ['new Resend().emails.send({ to: a, text: b })', ''],
  ])('%s', async (body, expected) => {
    expect(await script.targets(body)).toBe(expected);
  });

  it.each([
    ['stripe.Refund.create(charge=a, amount=b)', 'a'],
    ['open(a, "w").write(b)', "a; a 'w'"],
    ['requests.post("https://x.test/refunds", json={"order_id": a, "amount": b})', 'a'],
  ])('%s', async (body, expected) => {
    expect(await python.targets(body)).toBe(expected);
  });
});
