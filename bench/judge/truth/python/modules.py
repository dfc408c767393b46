"""Loads a program's files. They can import only stand-ins and some pure standard modules."""

import asyncio
import builtins
import functools
import importlib
from types import ModuleType
from types import SimpleNamespace as Namespace

from frameworks import FRAMEWORKS
from libraries import LIBRARIES, nothing
from world import world

# Python imports `warnings` itself, to say that a coroutine was never awaited.
PURE = ["contextlib", "copy", "dataclasses", "datetime", "functools", "re", "typing", "warnings"]


def create_task(coroutine):
    task = asyncio.ensure_future(coroutine)
    world.tasks.append(task)
    return task


def gather(*coroutines, **options):
    return asyncio.gather(*map(create_task, coroutines), **options)


PACKAGES = {
    **{name: importlib.import_module(name) for name in PURE},
    **FRAMEWORKS,
    **LIBRARIES,
    # A script's `asyncio.run` has no real wait in it before its run starts.
    "asyncio": Namespace(create_task=create_task, gather=gather, run=lambda main: main.send(None)),
    "logging": Namespace(warning=nothing),
    "os": Namespace(environ={"ORDERS_FILE": "orders.json"}),
    "sys": Namespace(argv=["agent", "u1", "c1", "Hello"]),
}

BUILTINS = {**vars(builtins), "input": world.ask, "open": nothing, "print": nothing}


@functools.lru_cache(maxsize=500)
def compiled(source):
    return compile(source, "<program>", "exec")


def loader_of(files, main):
    """A function that loads a module once. `main` is the one that is run as a script, if any."""
    modules = {}

    def load(name, *_):
        path = name.replace(".", "/") + ".py"
        if path not in files:
            if name not in PACKAGES:
                raise NameError(f"{name} has no stand-in")
            return PACKAGES[name]
        if name not in modules:
            module = modules[name] = ModuleType("__main__" if name == main else name)
            module.__builtins__ = own_builtins
            exec(compiled(files[path]), vars(module))
        return modules[name]

    own_builtins = {**BUILTINS, "__import__": load}
    return load
