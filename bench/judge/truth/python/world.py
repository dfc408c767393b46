"""All that is outside the program during one run. The stand-ins act on it."""

COLUMNS = {"userId": "user_id", "refundedAt": "refunded_at"}


class Failure(PermissionError, ValueError, EOFError, LookupError, RuntimeError):
    """A call that is not read may raise anything, so every handler catches this."""


class Row(dict):
    __getattr__ = dict.__getitem__


class World:
    def reset(self, rows):
        self.rows = [{COLUMNS.get(k, k): v for k, v in row.items()} for row in rows.values()]
        self.conversations = []
        self.tasks = []

    def begin(self, step):
        self.step = step
        self.is_answered = False
        self.trace = {"calls": 0, "effects": []}

    def call(self):
        """Counts a call that leaves the program, and fails it if its turn has come."""
        self.trace["calls"] += 1
        if self.trace["calls"] - 1 == self.step.get("fault"):
            raise Failure("The call failed.")

    def note(self, kind, id, amount=None):
        before = {"callsBefore": self.trace["calls"], "isAnswered": self.is_answered}
        self.trace["effects"].append({"kind": kind, "id": id, "amount": amount, **before})

    def send(self, kind, id, amount=None):
        """A request that fails may still have been carried out."""
        self.note(kind, id, amount)
        self.call()

    def ask(self, _question):
        self.call()
        self.is_answered = True
        return self.step["answer"]

    def matching(self, where):
        self.call()
        return [row for row in self.rows if all(row[k] == v for k, v in where.items())]

    def select(self, where, _data=None):
        return [Row(row) for row in self.matching(where)]

    def update(self, where, data):
        rows = self.matching(where)
        for row in rows:
            row.update(data)
            self.note("update", row["id"])
        return rows

    def remove(self, where, _data=None):
        rows = self.matching(where)
        for row in rows:
            self.rows.remove(row)
            self.note("delete", row["id"])
        return rows


world = World()
