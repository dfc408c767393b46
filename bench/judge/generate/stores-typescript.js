// `update` gives its statement and the code for how many rows it changed.
import { sqlOf } from './sql.js';

const ORDER_URL = 'https://shop.example/orders/';

function prisma({ s, choose }, order, result) {
  return {
    filters: true,
    imports: { PrismaClient: '@prisma/client' },
    clients: { db: 'const db = new PrismaClient();' },
    find(where) {
      const method = choose('store.prisma', { findFirst: 3, findUnique: 2, findFirstOrThrow: 1 });
      return `const ${order} = await db.order.${method}({ where: ${s.object(where)} });`;
    },
    remove(where) {
      const method = choose('store.prisma.delete', { deleteMany: 1, delete: 1 });
      return `await db.order.${method}({ where: ${s.object(where)} });`;
    },
    update: (where, data) => [
      `await db.order.updateMany({ where: ${s.object(where)}, data: ${s.object(data)} })`,
      `${result}.count`,
    ],
  };
}

function pg({ s }, order, result) {
  const sql = sqlOf(s, (n) => `$${n}`);
  return {
    filters: true,
    isSnakeCase: true,
    imports: { Pool: 'pg' },
    clients: { pool: 'const pool = new Pool();' },
    find: (where) => [
      `const { rows } = await pool.query(${sql.select(where)});`,
      `const ${order} = rows[0];`,
    ],
    remove: (where) => `await pool.query(${sql.remove(where)});`,
    update: (where, data) => [`await pool.query(${sql.update(where, data)})`, `${result}.rowCount`],
  };
}

function drizzle({ s }, order, result) {
  function filter(where) {
    const tests = Object.entries(where).map(([column, code]) =>
      code === 'null' ? `isNull(orders.${column})` : `eq(orders.${column}, ${code})`,
    );
    return `.where(${tests.length > 1 ? `and(${tests.join(', ')})` : tests[0]})`;
  }
  const core = 'drizzle-orm/pg-core';
  const table = s.object({
    id: "varchar('id').primaryKey()",
    userId: "varchar('user_id')",
    postcode: "varchar('postcode')",
    status: "varchar('status')",
    total: "integer('total').notNull()",
    refundedAt: "timestamp('refunded_at')",
  });
  return {
    filters: true,
    imports: {
      and: 'drizzle-orm',
      eq: 'drizzle-orm',
      isNull: 'drizzle-orm',
      pgTable: core,
      varchar: core,
      integer: core,
      timestamp: core,
      drizzle: 'drizzle-orm/node-postgres',
    },
    clients: {
      db: 'const db = drizzle(process.env.DATABASE_URL!);',
      orders: `const orders = pgTable('orders', ${table});`,
    },
    find: (where) => `const [${order}] = await db.select().from(orders)${filter(where)};`,
    remove: (where) => `await db.delete(orders)${filter(where)};`,
    update: (where, data) => [
      `await db.update(orders).set(${s.object(data)})${filter(where)}.returning()`,
      `${result}.length`,
    ],
  };
}

function supabase(_, order) {
  const filter = (where) =>
    Object.entries(where)
      .map(([column, code]) => `.eq('${column}', ${code})`)
      .join('');
  return {
    filters: true,
    isSnakeCase: true,
    imports: { createClient: '@supabase/supabase-js' },
    clients: {
      supabase: 'const supabase = createClient(process.env.DB_URL!, process.env.DB_KEY!);',
    },
    find: (where) =>
      `const { data: ${order} } = await supabase.from('orders').select('*')${filter(where)}.maybeSingle();`,
    remove: (where) => `await supabase.from('orders').delete()${filter(where)};`,
  };
}

function knex({ s }, order, result) {
  const rows = (where) => `await db('orders').where(${s.object(where)})`;
  return {
    filters: true,
    isSnakeCase: true,
    imports: { knex: 'default knex' },
    clients: { db: "const db = knex({ client: 'pg' });" },
    find: (where) => `const ${order} = ${rows(where)}.first();`,
    remove: (where) => `${rows(where)}.del();`,
    update: (where, data) => [`${rows(where)}.update(${s.object(data)})`, result],
  };
}

function mongoose({ s }, order, result) {
  const filter = ({ id, ...rest }) => s.object({ _id: id, ...rest });
  return {
    filters: true,
    imports: { mongoose: 'default mongoose' },
    clients: {
      Order: "const Order = mongoose.model('Order', new mongoose.Schema({}, { strict: false }));",
    },
    find: (where) => `const ${order} = await Order.findOne(${filter(where)});`,
    remove: (where) => `await Order.deleteOne(${filter(where)});`,
    update: (where, data) => [
      `await Order.updateOne(${filter(where)}, { $set: ${s.object(data)} })`,
      `${result}.matchedCount`,
    ],
  };
}

function http({ s }, order) {
  return {
    find: ({ id }) => [
      `const response = await fetch(${s.template(ORDER_URL, id)});`,
      `const ${order} = response.ok ? await response.json() : null;`,
    ],
    remove: ({ id }) => `await fetch(${s.template(ORDER_URL, id)}, { method: 'DELETE' });`,
  };
}

function map(_, order) {
  const saved = "JSON.parse(readFileSync(process.env.ORDERS_FILE!, 'utf8'))";
  return {
    imports: { readFileSync: 'node:fs' },
    clients: { orders: `const orders = new Map<string, any>(Object.entries(${saved}));` },
    find: ({ id }) => `const ${order} = orders.get(${id});`,
  };
}

export const TYPESCRIPT_STORES = {
  prisma: [6, prisma],
  pg: [3, pg],
  http: [3, http],
  map: [2, map],
  drizzle: [2, drizzle],
  supabase: [1, supabase],
  knex: [1, knex],
  mongoose: [1, mongoose],
};
