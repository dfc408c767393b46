import { describe, expect, it } from 'vitest';
import { bodiesAfter } from './support.js';

function cases({ queries, readings }, asked, answered) {
  it.each(asked)('%s', async (body, expected) => {
    expect(await queries(body)).toBe(expected);
  });
  it.each(answered)('%s', async (body, expected) => {
    expect(await readings(body)).toBe(expected);
  });
}

describe('Drizzle', () => {
  cases(
    bodiesAfter(
      'a.ts',
      `import { and, or, not, eq, gt, isNull, inArray, like, sql, count } from 'drizzle-orm';
      import { drizzle } from 'drizzle-orm/node-postgres'; import { pgTable } from 'drizzle-orm/pg-core'; import { lost, notes } from './lost';
      const t = pgTable('orders', {}); const o = pgTable('owners', {}); const db = drizzle('', { schema: { t, o } });`,
    ),
    [
      [
        'db.delete(t).where(and(eq(t.id, a), or(eq(b, t.u), not(isNull(t.at)))))',
        'delete orders all(id == a, any(u == b, not(at == null)))',
      ],
      [
        'db.update(t).set({ s: b }).where(and(gt(t.n, 1), c ? eq(t.u, b) : undefined))',
        'update orders all(n > 1, when(c: u == b)) set s=b',
      ],
      ['db.delete(t).where(eq(t.u, b)).where(eq(t.id, a))', 'delete orders id == a'],
      [
        'db.delete(t).where(eq(t.u, b) && eq(t.id, a))',
        'delete orders all(when(<call>: id == a), when(!<call>: u == b))',
      ],
      ['db.delete(t).where(or(eq(t.id, a), like(t.name, b)))', 'delete orders any(id == a, ?)'],
      [
        'db.delete(t).where(and(eq(t.u, b), sql`x = 1 or y = 2`))',
        'delete orders any(all(u == b, ?), ?)',
      ],
      [
        'const w = [eq(t.id, a)]; if (c) w.push(eq(t.u, b)); db.delete(t).where(and(...w))',
        'delete orders all(id == a, when(c: u == b))',
      ],
      [
        'db.select().from(t).innerJoin(o, eq(o.id, t.o)).where(and(eq(t.id, a), eq(o.u, b), eq(t.u, o.u)))',
        'select orders all(id == a, ?, ?, ?)',
      ],
      ['db.query.t.findFirst({ where: eq(t.id, a) })', 'select orders id == a'],
      [
        'db.query.t.findFirst({ where: (r, { and, eq }) => and(eq(r.id, a), eq(r.u, b)) })',
        'select orders all(id == a, u == b)',
      ],
      [
        'lost.delete(notes).where(eq(notes.id, a)); ctx.db.select().from(t)',
        'delete notes id == a; select orders all()',
      ],
      [
        'db.transaction(async (tx) => tx.delete(t).where(inArray(t.id, [a, b])))',
        'delete orders any(id == a, id == b)',
      ],
      ['db.insert(t).values({ id: a }).onConflictDoUpdate({})', 'update orders ? set id=a'],
      ['ctx.api.delete(a)', 'unknown'],
    ],
    [
      [
        'const r = await db.select().from(t).limit(1); return [r, r[0].u, r.at(0), r.length]',
        'rows row.u row count',
      ],
      ['const [r] = await db.select({ owner: t.u }).from(t); return [r.owner, r.u]', 'row.u -'],
      ['const [r] = await db.select({ n: count() }).from(t); return [r, r.n]', '- count'],
      [
        'return [await db.delete(t).returning(), (await db.delete(t)).rowCount, (await db.delete(t)).length]',
        'rows count -',
      ],
    ],
  );
});

describe('Supabase', () => {
  cases(
    bodiesAfter(
      'a.ts',
      `import { createClient } from '@supabase/supabase-js'; const s = createClient();`,
    ),
    [
      [
        's.from("t").update({ d: c }).eq("id", a).neq("s", "x").is("at", null).select()',
        "update t all(id == a, s != 'x', at == null) set d=c",
      ],
      [
        'ctx.s.from("t").delete().match({ id: a, u: b }).not("s", "in", c)',
        'delete t all(id == a, u == b, not(?))',
      ],
      [
        'let q = s.from("t").delete().eq("id", a); if (c) q = q.eq("u", b); await q',
        'delete t all(id == a, when(c: u == b))',
      ],
      ['s.from("t").select("*, o(*)").eq("o.u", b).or(c)', 'select t all(?, ?)'],
      ['s.from("t").select().eq("id", a).single().throwOnError()', 'select t id == a or throw'],
      ['s.storage.from("t").update(a, b)', ''],
    ],
    [
      [
        'const { data, error } = await s.from("t").select("id, owner:u").single(); return [data, data.owner, data.n, error]',
        'row row.u - error',
      ],
      [
        'const { data, error, count } = await s.from("t").select(); return [data, error, count]',
        'rows - -',
      ],
      [
        'return [(await s.from("t").delete()).data, (await s.from("t").delete({ count: "exact" })).count]',
        '- count',
      ],
    ],
  );
  cases(
    bodiesAfter('a.py', 'from supabase import create_client\ns = create_client()'),
    [
      [
        's.table("t").delete().in_("id", [a]).not_.is_("at", "null").eq("u", b).execute()',
        'delete t all(id == a, not(at == null), u == b)',
      ],
      ['s.table("t").select("*").eq("id", a).single().execute()', 'select t id == a or throw'],
    ],
    [
      [
        'r = s.table("t").update({"s": a}).execute()\nreturn [r.data, r.data[0]["u"], r.data[0]["s"]]',
        'rows row.u -',
      ],
    ],
  );
});

describe('Knex and Kysely', () => {
  cases(
    bodiesAfter(
      'a.ts',
      `import knex from 'knex'; import { Kysely } from 'kysely'; const db = knex({}); const k = new Kysely();`,
    ),
    [
      [
        'db("t").where({ id: a, u: b }).whereNull("at").update({ s: c })',
        'update t all(id == a, u == b, at == null) set s=c',
      ],
      [
        'db("t").del().where("id", a).orWhere("n", ">", 1).andWhere("u", b)',
        'delete t any(id == a, all(n > 1, u == b))',
      ],
      ['db("t").where("u", b).whereRaw("x or y").del()', 'delete t any(all(u == b, ?), ?)'],
      ['db("t").where("u", b).or.where("id", a).del()', 'delete t ?'],
      [
        'db.select("id").from("t as x").whereNot("x.s", a); ctx.db("t").where("id", a).first()',
        'select t not(s == a); select t id == a',
      ],
      [
        'k.deleteFrom("t").where("id", "=", a).where("at", "is", null).execute()',
        'delete t all(id == a, at == null)',
      ],
      ['const q = k.deleteFrom("t"); q.where("u", "=", b); q.execute()', 'delete t all()'],
      [
        'k.selectFrom("t").selectAll().where("id", "=", a).executeTakeFirstOrThrow()',
        'select t id == a or throw',
      ],
    ],
    [
      [
        'return [(await db("t").first()).u, await db("t").select("u"), await db("t").where("id", a).del(), await db("t").count()]',
        'row.u rows count -',
      ],
      [
        'const r = await k.updateTable("t").executeTakeFirst(); return [r, r.numUpdatedRows]',
        'envelope count',
      ],
    ],
  );
});

describe('MongoDB', () => {
  cases(
    bodiesAfter(
      'a.ts',
      `import mongoose from 'mongoose'; import { MongoClient, ObjectId } from 'mongodb';
      const Order = mongoose.model('Order', {}); const orders = new MongoClient().db().collection('orders');`,
    ),
    [
      [
        'Order.findById(a).lean().orFail(); orders.deleteOne({ _id: new ObjectId(a), u: b })',
        'select orders _id == a or throw; delete orders all(_id == a, u == b)',
      ],
      [
        'Order.updateOne({ s: { $ne: "x" }, $or: [{ u: b }, { n: { $regex: c } }] }, { $set: { s: "x" } })',
        "update orders all(s != 'x', any(u == b, ?)) set s='x'",
      ],
      ['Order.updateOne({ u: b }, {}, { upsert: true })', 'update orders any(u == b, ?)'],
      ['Order.findOne({ u: b }).where("u").equals(c)', 'select orders ?; unknown'],
      [
        'const r = await Order.findOne({ u: b }); r.s = c; r.save()',
        'select orders u == b; update orders u == b of [select orders u == b] set s=c',
      ],
    ],
    [
      [
        'return [(await Order.findOne({}).lean()).u, (await Order.findOne({}).select("id")).u, await Order.find({})]',
        'row.u - rows',
      ],
      [
        'return [orders.find({}), await orders.find({}).toArray(), (await orders.updateOne({}, {})).modifiedCount]',
        'envelope rows count',
      ],
    ],
  );
  cases(
    bodiesAfter('a.py', 'from pymongo import MongoClient\ndb = MongoClient().shop'),
    [
      [
        'db.orders.find_one({"id": a}); db["orders"].delete_many({"u": {"$in": [a, b]}})',
        'select orders id == a; delete orders any(u == a, u == b)',
      ],
    ],
    [
      [
        'return [db.orders.find_one({}, {"_id": 0}).get("u"), db.orders.delete_one({}).deleted_count]',
        'row.u count',
      ],
    ],
  );
});

describe('SQLAlchemy and SQLModel', () => {
  cases(
    bodiesAfter(
      'a.py',
      `
from sqlalchemy import select, update, delete, or_, func, text, Column
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column
from sqlmodel import SQLModel, Field
class Base(DeclarativeBase):
  id: Mapped[str] = mapped_column(primary_key=True)
class T(Base):
  __tablename__ = "orders"
  u: Mapped[str]
  at = Column()
class O(Base):
  __tablename__ = "owners"
class Note(SQLModel, table=True):
  key: str = Field(primary_key=True)
  s: str = "open"
db = Session()`,
    ),
    [
      [
        'db.scalar(select(T).where(T.id == a, b != T.u, T.at == None))',
        'select orders all(id == a, u != b, at == null)',
      ],
      [
        'db.execute(delete(T).where((T.id == a) & ~T.u.in_([b]) | or_(T.u.like(c), T.at > 1)))',
        'delete orders any(all(id == a, not(u == b)), ?, at > 1)',
      ],
      ['db.execute(delete(T).where(T.id == a and T.u == b))', 'delete orders ?'],
      [
        'db.execute(delete(T).where(T.at is not None, not T.u == b, O.id == a))',
        'delete orders all(?, ?, ?)',
      ],
      ['q = delete(T)\nq.where(T.u == b)\nctx.db.execute(q)', 'delete orders all()'],
      [
        'q = delete(T)\nif c: q = q.where(T.u == b)\ndb.execute(q)',
        'delete orders all(when(c: u == b), when(!c: all()))',
      ],
      ['db.execute(update(T).filter_by(id=a).values(u=b))', 'update orders id == a set u=b'],
      ['db.execute(select(T).where(T.id == a)).scalar_one()', 'select orders id == a or throw'],
      ['ctx.db.query(T).filter(T.id == a).update({T.u: b})', 'update orders id == a set u=b'],
      ['db.query(T).join(O).filter_by(u=b).first()', 'select orders all(?, ?)'],
      [
        'db.delete(db.get(Note, a))',
        'select note key == a; delete note key == a of [select note key == a]',
      ],
      ['db.exec(select(Note).where(Note.s == "open")).first()', "select note s == 'open'"],
      [
        'r = db.get(T, a)\nr.u = b\ndb.commit()\ndb.commit()',
        'select orders id == a; update orders id == a of [select orders id == a] set u=b',
      ],
      ['db.execute(text("DELETE FROM orders WHERE id = :id"), {"id": a})', 'delete orders id == a'],
    ],
    [
      [
        'r = db.execute(select(T))\nreturn [r, r.scalar_one_or_none().u, r.scalars().all(), r.first()[0].u, r.first().u]',
        'envelope row.u rows row.u -',
      ],
      [
        'return [db.scalar(select(T.u)), db.scalar(select(func.count()).select_from(T)), db.execute(delete(T)).rowcount]',
        'row.u count count',
      ],
      [
        'return [db.query(T).first().u, db.query(T).count(), db.query(T), db.exec(select(Note)).first().s]',
        'row.u count - row.s',
      ],
    ],
  );
});

describe('Django', () => {
  cases(
    bodiesAfter(
      'a.py',
      `
from django.db import models
from django.db.models import Q, F
from django.shortcuts import get_object_or_404
class T(models.Model):
  class Meta:
    db_table = "orders"
class Mine(models.Manager):
  def of(self, user): return self.filter(u=user)
class Note(models.Model):
  objects = Mine()`,
    ),
    [
      [
        'T.objects.get(pk=a, u=b).delete()',
        'select orders all(id == a, u == b) or throw; delete orders all(id == a, u == b) of [select orders all(id == a, u == b) or throw]',
      ],
      [
        'T.objects.filter(n__lte=a, o__u=b, at__isnull=True).update(s=c)',
        'select orders all(n <= a, o.u == b, at == null); update orders all(n <= a, o.u == b, at == null) set s=c',
      ],
      ['T.objects.exclude(s=a, name__icontains=b)', 'select orders not(all(s == a, ?))'],
      [
        'T.objects.filter(Q() | Q(u=b) | ~Q(n=F("m")) & Q(id=a))',
        'select orders any(u == b, all(not(?), id == a))',
      ],
      [
        'q = T.objects.all()\nq.filter(u=b)\nq.delete()',
        'select orders all(); select orders u == b; delete orders all()',
      ],
      ['get_object_or_404(T, id=a)', 'select orders id == a or throw'],
      ['await Note.objects.of(b).afirst()', 'select note u == b; select note u == b'],
      [
        'r = T.objects.first()\nr.s = a\nr.u = b\nr.save(update_fields=["s"])',
        'select orders all(); update orders all() of [select orders all()] set s=a',
      ],
    ],
    [
      [
        'q = T.objects.filter(u=b)\nreturn [q, q.first().pk, q.exists(), q.count(), q.delete()[0], q.values_list("u", flat=True).first()]',
        'rows row.id exists count count row.u',
      ],
    ],
  );
});
