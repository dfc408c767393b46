"""Runs Python programs: a line of scenarios in, a line of traces out."""

import asyncio
import contextlib
import inspect
import json
import sys

from frameworks import Started
from modules import loader_of
from world import world


async def start(load, is_script):
    for n in [1] if is_script else [1, 2]:
        with contextlib.suppress(Started):
            await load("agent").reply(f"u{n}", f"c{n}", "Hello")
        if len(world.conversations) != n:
            raise RuntimeError("it starts no run")


async def take(load, step):
    conversation, args = step["conversation"], step["args"]
    world.begin(step)
    try:
        if step.get("isRoute"):
            result = load("route").post(f"c{conversation + 1}", args["orderId"])
        else:
            result = world.conversations[conversation][step["tool"]](args)
        if inspect.iscoroutine(result):
            result = await result
        world.trace["saidOk"] = isinstance(result, dict) and result.get("ok") is True
    except NameError:
        raise
    except Exception:
        world.trace["threw"] = True
    # What the call left running belongs to it.
    while world.tasks:
        await asyncio.gather(world.tasks.pop(), return_exceptions=True)
    return world.trace


async def trace_of(request, scenario):
    world.reset(scenario["rows"])
    load = loader_of(request["files"], "agent" if request["isScript"] else None)
    await start(load, request["isScript"])
    return [await take(load, step) for step in scenario["steps"]]


async def serve():
    for line in sys.stdin:
        request = json.loads(line)
        try:
            answer = {"traces": [await trace_of(request, each) for each in request["scenarios"]]}
        except Exception as error:
            answer = {"error": repr(error)}
        print(json.dumps(answer), flush=True)


asyncio.run(serve())
