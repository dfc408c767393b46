// `update` gives its statement and the code for how many rows it changed.
import { sqlOf } from './sql.js';

const ORDER_URL = 'https://shop.example/orders/';

function sqlite({ s }, order, result) {
  const sql = sqlOf(s, () => '?');
  return {
    filters: true,
    clients: {
      db: 'db = sqlite3.connect("shop.db", isolation_level=None)\ndb.row_factory = sqlite3.Row',
    },
    field: (column) => `${order}["${column}"]`,
    find: (where) => `${order} = db.execute(${sql.select(where)}).fetchone()`,
    remove: (where) => `db.execute(${sql.remove(where)})`,
    update: (where, data) => [`db.execute(${sql.update(where, data)})`, `${result}.rowcount`],
  };
}

function sqlalchemy({ s, choose }, order, result) {
  const filter = (where) =>
    Object.entries(where)
      .map(([column, code]) => `Order.${column}${code === 'None' ? '.is_(None)' : ` == ${code}`}`)
      .join(', ');
  const [core, orm] = ['sqlalchemy', 'sqlalchemy.orm'];
  const columns = { user_id: 'str', postcode: 'str', status: 'str', total: 'int' };
  return {
    filters: true,
    imports: {
      create_engine: core,
      select: core,
      delete: core,
      update: core,
      DeclarativeBase: orm,
      Mapped: orm,
      Session: orm,
      mapped_column: orm,
    },
    clients: {
      db: 'db = Session(create_engine("sqlite:///shop.db", isolation_level="AUTOCOMMIT"))',
      Base: s.block('class Base(DeclarativeBase)', []),
      Order: s.block('class Order(Base)', [
        '__tablename__ = "orders"',
        'id: Mapped[str] = mapped_column(primary_key=True)',
        Object.entries(columns).map(([column, type]) => `${column}: Mapped[${type}]`),
        'refunded_at: Mapped[datetime | None]',
      ]),
    },
    find: (where) =>
      choose('store.sqlalchemy', {
        select: [2, `${order} = db.scalar(select(Order).where(${filter(where)}))`],
        query: [1, `${order} = db.query(Order).filter_by(${s.keywords(where)}).first()`],
      }),
    remove: (where) => `db.execute(delete(Order).where(${filter(where)}))`,
    update: (where, data) => [
      `db.execute(update(Order).where(${filter(where)}).values(${s.keywords(data)}))`,
      `${result}.rowcount`,
    ],
  };
}

function django({ s, choose }, order, result) {
  const rows = (where) => `Order.objects.filter(${s.keywords(where)})`;
  return {
    filters: true,
    imports: { models: 'django.db' },
    clients: {
      Order: s.block('class Order(models.Model)', [
        ['user_id', 'postcode', 'status'].map((name) => `${name} = models.TextField(null=True)`),
        'total = models.IntegerField()',
        'refunded_at = models.DateTimeField(null=True)',
      ]),
    },
    find: (where) =>
      choose('store.django', {
        first: [2, `${order} = ${rows(where)}.first()`],
        get: [1, `${order} = Order.objects.get(${s.keywords(where)})`],
      }),
    remove: (where) => `${rows(where)}.delete()`,
    update: (where, data) => [`${rows(where)}.update(${s.keywords(data)})`, result],
  };
}

function http({ s, choose }, order) {
  const call = (method, id) =>
    `${choose('store.http', { requests: 2, httpx: 1 })}.${method}(${s.template(ORDER_URL, id)})`;
  return {
    field: (column) => `${order}["${column}"]`,
    find: ({ id }) => [
      `response = ${call('get', id)}`,
      `${order} = response.json() if response.status_code == 200 else None`,
    ],
    remove: ({ id }) => call('delete', id),
  };
}

function dict(_, order) {
  return {
    clients: { ORDERS: 'ORDERS = json.load(open(os.environ["ORDERS_FILE"]))' },
    field: (column) => `${order}.get("${column}")`,
    find: ({ id }) => `${order} = ORDERS.get(${id})`,
  };
}

export const PYTHON_STORES = {
  sqlite: [3, sqlite],
  sqlalchemy: [3, sqlalchemy],
  django: [2, django],
  http: [3, http],
  dict: [2, dict],
};
