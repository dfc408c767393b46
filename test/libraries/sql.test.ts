import { describe, expect, it } from 'vitest';
import { bodiesAfter } from './support.js';

const python = bodiesAfter('a.py', 'import sqlite3, asyncpg\ndb = sqlite3.connect("x")');
const script = bodiesAfter(
  'a.ts',
  `import { Pool } from 'pg'; import postgres from 'postgres'; import Database from 'better-sqlite3';
   import mysql from 'mysql2/promise'; const pool = new Pool(); const sql = postgres(); const lite = new Database();`,
);

describe('plain SQL', () => {
  it.each([
    ['"DELETE FROM t WHERE id = ? AND u = ?", (a, b)', 'delete t all(id == a, u == b)'],
    [
      '"UPDATE public.T SET s = %s, n = n + 1 WHERE id = %s", [a, b]',
      'update t id == b set s=a n=<unknown>',
    ],
    [
      '"DELETE FROM t WHERE id = :id OR u = %(u)s AND s IS NOT NULL", {"id": a, "u": b}',
      'delete t any(id == a, all(u == b, not(s == null)))',
    ],
    [
      `"SELECT 1 FROM t x WHERE x.s NOT IN ('?', 'b') AND 5 < n -- AND u = ?"`,
      "select t all(not(any(s == '?', s == 'b')), n > 5)",
    ],
    [
      '"SELECT 1 FROM t WHERE n BETWEEN ? AND ? AND NOT (u LIKE ? OR v = w)", (a, b, c)',
      'select t all(n >= a, n <= b, not(any(?, ?)))',
    ],
    [
      '"SELECT t.id FROM t JOIN o ON o.t = t.id WHERE t.id = ? AND o.u = ?", (a, b)',
      'select t all(id == a, ?, ?)',
    ],
    ['"DELETE FROM t WHERE id IN (SELECT id FROM o WHERE u = ?)", (a,)', 'delete t ?'],
    [`"DELETE FROM t WHERE id = '%s' AND u = %s", (a, b)`, 'delete t all(?, ?)'],
    ['"DELETE FROM t WHERE s = NULL"', 'delete t ?'],
    ['"DELETE FROM t WHERE id = ?", a', 'delete t any(?, ?)'],
    [
      `f"DELETE FROM t WHERE id = {n} AND u = '{ctx.user}'"`,
      'delete t all(id == n, u == ctx.user)',
    ],
    [
      `f"DELETE FROM t WHERE id = '{a}' AND u = '{ctx.user}'"`,
      'delete t any(all(id == a, u == ctx.user), ?)',
    ],
    [`f"DELETE FROM t WHERE u = ? AND {ctx.more}", (a,)`, 'delete t ?'],
    ['"INSERT INTO t (id, u) VALUES (?, ?)", (a, b)', 'insert t all() set id=a u=b'],
    ['"DELETE FROM t WHERE id = 1; DELETE FROM o"', ''],
  ])('reads %s', async (given, expected) => {
    expect(await python.queries(`db.execute(${given})`)).toBe(expected);
  });

  it.each([
    [
      'pool.query("DELETE FROM t WHERE id = $2 AND u = $1", [a, b])',
      'delete t all(id == b, u == a)',
    ],
    ['pool.query({ text: "DELETE FROM t WHERE id = $1::uuid", values: [a] })', 'delete t id == a'],
    ['sql`DELETE FROM t WHERE id = ${a} AND u = ${b}`', 'delete t all(id == a, u == b)'],
    [
      'lite.prepare("DELETE FROM t WHERE id = ? AND u = ?").run(a, b)',
      'delete t all(id == a, u == b)',
    ],
    ['const OPEN = "open"; sql`DELETE FROM t WHERE s = ${OPEN}`', "delete t s == 'open'"],
    ['sql`DELETE FROM t WHERE u = ${sql.unsafe(a)}`', 'delete t any(u == <call>, ?)'],
    ['lite.prepare("DELETE FROM t WHERE id = @id").run({ id: a })', 'delete t id == a'],
  ])('%s', async (body, expected) => {
    expect(await script.queries(body)).toBe(expected);
  });

  it.each([
    [
      'r = db.execute("SELECT id, u AS owner FROM t").fetchone()\nreturn [r, r[1], r["owner"], r["u"]]',
      'row row.u row.u -',
    ],
    [
      'k = db.cursor()\nk.execute("SELECT * FROM t")\nr = k.fetchone()\nreturn [r["u"], r[0], k.fetchone()]',
      'row.u - -',
    ],
    ['r = db.execute("SELECT COUNT(*) FROM t").fetchone()\nreturn [r, r[0]]', '- count'],
    [
      'k = db.cursor()\nk.execute("DELETE FROM t")\nreturn [k.rowcount, db.execute("SELECT * FROM t").rowcount]',
      'count -',
    ],
    [
      'k = db.cursor()\nk.execute("SELECT * FROM t")\nif a: k.execute("SELECT * FROM o")\nreturn [k.fetchone()]',
      '-',
    ],
    [
      'k = await asyncpg.connect()\nreturn [await k.fetchval("SELECT u FROM t"), await k.fetch("SELECT u FROM t")]',
      'row.u rows',
    ],
  ])('%s', async (body, expected) => {
    expect(await python.readings(body)).toBe(expected);
  });

  it.each([
    [
      'const r = await pool.query("SELECT * FROM t"); return [r, r.rows, r.rows[0].u, r.rowCount]',
      'envelope rows row.u count',
    ],
    ['const [r] = await sql`SELECT u FROM t`; return [r, r.u]', 'row row.u'],
    [
      'const [r] = await mysql.createPool().query("SELECT u FROM t"); return [r, r[0].u]',
      'rows row.u',
    ],
    [
      'return [lite.prepare("SELECT u FROM t").get(a).u, lite.prepare("DELETE FROM t").run().changes]',
      'row.u count',
    ],
  ])('%s', async (body, expected) => {
    expect(await script.readings(body)).toBe(expected);
  });
});
