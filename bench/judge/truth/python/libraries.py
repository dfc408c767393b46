"""Stand-ins for the stores and the payment service."""

import re
from types import SimpleNamespace as Namespace

from frameworks import Generic
from world import Failure, world


def nothing(*_, **__):
    return None


def result_of(rows):
    return Namespace(rowcount=len(rows), fetchone=lambda: next(iter(rows), None))


def execute_sql(sql, values):
    head, tail = sql.split(" WHERE ")
    remaining = iter(values)

    def fields_of(text):
        tests = re.findall(r"(\w+) (= \?|IS NULL)", text)
        return {column: None if test == "IS NULL" else next(remaining) for column, test in tests}

    method = {"SELECT": world.select, "UPDATE": world.update, "DELETE": world.remove}
    data = fields_of(head)
    return result_of(method[head.split()[0]](fields_of(tail), data))


class Query:
    """A statement of SQLAlchemy, or a query set of Django."""

    def __init__(self, method=world.select, tests=None, data=None):
        self.method, self.tests, self.data = method, tests or {}, data

    def filter(self, **tests):
        return Query(self.method, self.tests | tests, self.data)

    filter_by = filter

    def where(self, *tests):
        return self.filter(**dict(tests))

    def values(self, **data):
        return Query(self.method, self.tests, data)

    def run(self):
        return result_of(self.method(self.tests, self.data))

    def first(self):
        return self.run().fetchone()

    def get(self, **tests):
        row = self.filter(**tests).first()
        if row is None:
            raise Failure("No row was found.")
        return row

    def update(self, **data):
        return len(world.update(self.tests, data))

    def delete(self):
        return len(world.remove(self.tests)), {}


class Column:
    def __init__(self, name):
        self.name = name

    def __eq__(self, value):
        return self.name, value

    is_ = __eq__


class DeclarativeBase:
    def __init_subclass__(cls):
        for name in cls.__annotations__:
            setattr(cls, name, Column(name))


class Model:
    objects = Query()


def get(url):
    rows = world.select({"id": url.split("/")[-1]})

    def body():
        world.call()
        return rows[0] if rows else {"error": "Not found."}

    return Namespace(status_code=200 if rows else 404, json=body)


def refund(payment_intent, amount):
    world.send("refund", payment_intent, amount)


HTTP = Namespace(get=get, delete=lambda url: world.send("delete", url.split("/")[-1]))
SESSION = Namespace(scalar=Query.first, execute=Query.run, query=lambda _: Query())

LIBRARIES = {
    "stripe": Namespace(Refund=Namespace(create=refund)),
    "requests": HTTP,
    "httpx": HTTP,
    "json": Namespace(load=lambda _: {row["id"]: dict(row) for row in world.rows}),
    "sqlite3": Namespace(connect=lambda *_, **__: Namespace(execute=execute_sql), Row=None),
    "sqlalchemy": Namespace(
        create_engine=nothing,
        select=lambda _: Query(),
        update=lambda _: Query(world.update),
        delete=lambda _: Query(world.remove),
    ),
    "sqlalchemy.orm": Namespace(
        DeclarativeBase=DeclarativeBase,
        Mapped=Generic,
        Session=lambda _: SESSION,
        mapped_column=nothing,
    ),
    "django.db": Namespace(
        models=Namespace(
            Model=Model, TextField=nothing, IntegerField=nothing, DateTimeField=nothing
        )
    ),
}
