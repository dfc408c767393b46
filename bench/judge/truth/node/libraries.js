// Stand-ins for the stores, the payment service and the terminal.
import { world } from './world.js';

function required([row]) {
  if (!row) throw new Error('No row was found.');
  return row;
}

const order = {
  findFirst: async ({ where }) => world.select(where)[0] ?? null,
  findUnique: async ({ where }) => world.select(where)[0] ?? null,
  findFirstOrThrow: async ({ where }) => required(world.select(where)),
  delete: async ({ where }) => required(world.remove(where)),
  deleteMany: async ({ where }) => ({ count: world.remove(where).length }),
  updateMany: async ({ where, data }) => ({ count: world.update(where, data).length }),
};

async function query(sql, values) {
  const [head, tail] = sql.split(' WHERE ');
  const fieldsOf = (text) =>
    Object.fromEntries(
      [...text.matchAll(/(\w+) (?:= \$(\d+)|IS NULL)/g)].map(([, column, n]) => [
        column,
        n ? values[n - 1] : null,
      ]),
    );
  const method = { SELECT: 'select', UPDATE: 'update', DELETE: 'remove' }[head.split(' ')[0]];
  const rows = world[method](fieldsOf(tail), fieldsOf(head));
  return { rows: method === 'select' ? rows : [], rowCount: rows.length };
}

/** A query builder, which runs when it is awaited. `shape` makes its result from the rows. */
function builder(plan = {}) {
  const { method = 'select', where, data, shape = (rows) => rows } = plan;
  const next = (changes) => builder({ ...plan, ...changes });
  const count = (rows) => rows.length;
  return {
    select: () => next({}),
    from: () => next({}),
    returning: () => next({ shape: undefined }),
    where: (fields) => next({ where: { ...where, ...fields } }),
    eq: (column, value) => next({ where: { ...where, [column]: value } }),
    first: () => next({ shape: (rows) => rows[0] }),
    maybeSingle: () => next({ shape: (rows) => ({ data: rows[0] ?? null, error: null }) }),
    update: (fields) => next({ method: 'update', data: fields, shape: count }),
    set: (fields) => next({ data: fields }),
    delete: () => next({ method: 'remove' }),
    del: () => next({ method: 'remove', shape: count }),
    then: (...handlers) => (async () => shape(world[method](where, data)))().then(...handlers),
  };
}

const column = () => ({ primaryKey: column, notNull: column });

const model = {
  findOne: async (where) => world.select(where)[0] ?? null,
  deleteOne: async (where) => ({ deletedCount: world.remove(where).length }),
  updateOne: async (where, { $set }) => ({ matchedCount: world.update(where, $set).length }),
};

export async function fetch(url, { method = 'GET' } = {}) {
  const id = url.split('/').at(-1);
  if (method === 'DELETE') return world.send('delete', id);
  const [row] = world.select({ id });
  return {
    ok: row !== undefined,
    async json() {
      world.call();
      return row ?? { error: 'Not found.' };
    },
  };
}

export const LIBRARIES = {
  stripe: class {
    refunds = {
      create: async ({ payment_intent, amount }) => world.send('refund', payment_intent, amount),
    };
  },
  'node:assert': (value, message) => {
    if (!value) throw new Error(message);
  },
  'node:fs': {
    readFileSync: () => JSON.stringify(Object.fromEntries(world.rows.map((row) => [row.id, row]))),
  },
  'node:readline/promises': { createInterface: () => ({ question: async () => world.ask() }) },
  '@prisma/client': {
    PrismaClient: class {
      order = order;
    },
  },
  pg: {
    Pool: class {
      query = query;
    },
  },
  knex: () => () => builder(),
  mongoose: { model: () => model, Schema: class {} },
  '@supabase/supabase-js': { createClient: () => builder() },
  'drizzle-orm/node-postgres': { drizzle: () => builder() },
  'drizzle-orm/pg-core': {
    pgTable: (_, columns) => Object.fromEntries(Object.keys(columns).map((name) => [name, name])),
    varchar: column,
    integer: column,
    timestamp: column,
  },
  'drizzle-orm': {
    eq: (name, value) => ({ [name]: value }),
    isNull: (name) => ({ [name]: null }),
    and: (...tests) => Object.assign({}, ...tests),
  },
};
