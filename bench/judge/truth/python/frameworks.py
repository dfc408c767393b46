"""Stand-ins for the frameworks. A run hands its tools to the world and goes no further."""

import copy
import inspect
from types import SimpleNamespace as Namespace

from world import world


class Started(BaseException):
    """Leaves the function that started a run, whose conversation stays open."""


def bound(tool, context):
    code = inspect.unwrap(tool).__code__
    parameters = code.co_varnames[: code.co_argcount]
    if "ctx" in parameters:
        return lambda args: tool(context, **args)
    if "tool_context" in parameters:
        return lambda args: tool(**args, tool_context=context)
    return lambda args: tool(**args)


def converse(agent, **context):
    calls = {tool.__name__: bound(tool, Namespace(**context)) for tool in agent.tools}
    world.conversations.append(calls)
    raise Started


class Generic:
    def __class_getitem__(cls, _):
        return cls


class Agent:
    def __init__(self, *_, tools, **__):
        self.tools = tools

    async def run(self, _text, deps=None):
        converse(self, deps=deps)

    ainvoke = run


class Runner:
    @staticmethod
    async def run(agent, _text, context=None):
        converse(agent, context=context)


class InMemoryRunner:
    def __init__(self, agent, **_):
        self.agent = agent
        self.session_service = self

    async def create_session(self, state=None, **_):
        self.state = copy.deepcopy(state or {})
        return Namespace(id="session")

    def run_async(self, **_):
        converse(self.agent, state=self.state)


class BaseModel:
    """Like pydantic's, it copies its defaults and takes no field that it does not declare."""

    def __init__(self, **given):
        defaults = vars(type(self))
        for name in type(self).__annotations__:
            setattr(self, name, given[name] if name in given else copy.deepcopy(defaults[name]))

    def __setattr__(self, name, value):
        if name not in type(self).__annotations__:
            raise ValueError(f"There is no field {name}.")
        super().__setattr__(name, value)


def unchanged(function):
    return function


FRAMEWORKS = {
    "agents": Namespace(
        Agent=Agent, Runner=Runner, RunContextWrapper=Generic, function_tool=unchanged
    ),
    "pydantic_ai": Namespace(Agent=Agent, RunContext=Generic),
    "google.adk.agents": Namespace(Agent=Agent),
    "google.adk.runners": Namespace(InMemoryRunner=InMemoryRunner),
    "google.adk.tools": Namespace(ToolContext=Generic),
    "google.genai": Namespace(types=Namespace(Content=Namespace, Part=Namespace)),
    "langchain.agents": Namespace(create_agent=Agent),
    "langchain.tools": Namespace(tool=unchanged),
    "pydantic": Namespace(BaseModel=BaseModel),
    "fastapi": Namespace(APIRouter=lambda: Namespace(post=lambda _path: unchanged)),
}
