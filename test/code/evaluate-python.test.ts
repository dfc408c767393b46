import { describe, expect, it } from 'vitest';
import { py } from './support.js';

describe('values', () => {
  it.each([
    ['see("{a} {{b}} {}".format(1, a="x") + " %s" % "y")', "'x {b} 1 y'"],
    ['from textwrap import dedent\nsee(dedent("""\\\n    a\n      b"""))', "'a\n  b'"],
    ['see({k: v for k, v in dict(a=1, b=2).items() if k != "a"})', '{b: 2}'],
    [
      'def f(a, *rest, b=2, **more):\n  return [a, rest, b, more]\nsee(f(1, 5, c=3))',
      '[1, [5], 2, {c: 3}]',
    ],
    ['a = [1]\na += [2]\na.extend([3])\nsee(a + [4])', '[1, 2, 3, 4]'],
    ['from lib import Agent\nsee(Agent[int](name="a").name)', "'a'"],
    [
      'from lib import tool\n@tool\ndef a(): pass\n@tool("b")\ndef c(): pass\nsee([t.name for t in [a, c]])',
      "['a', 'b']",
    ],
    [
      'class A:\n  def __init__(self, n):\n    self.n = n\n  @property\n  def twice(self):\n    return self.n * 2\nclass B(A):\n  def __init__(self):\n    super().__init__(2)\nsee(B().twice)',
      '4',
    ],
    [
      'from dataclasses import dataclass\n@dataclass(frozen=True)\nclass C:\n  a: int\n  b: str = "x"\nc = C(1)\nsee([c.a, c.b])',
      "[1, 'x']",
    ],
    [
      'import functools\ndef logged(f):\n  @functools.wraps(f)\n  def inner(*a, **k):\n    return f(*a, **k)\n  return inner\n@logged\ndef g(x):\n  return x\nsee([g.__name__, g(x=1)])',
      "['g', 1]",
    ],
    [
      'from dataclasses import dataclass, field\n@dataclass\nclass R:\n  tools: list = field(default_factory=list)\nr = R()\nr.tools.append(1)\nsee(r.tools)',
      '[1]',
    ],
    [
      'from contextlib import contextmanager\n@contextmanager\ndef opened():\n  yield 1\nwith opened() as x:\n  see(x)',
      '1',
    ],
    ['from enum import Enum\nclass N(Enum):\n  A = "a"\nsee([n.value for n in N])', "['a']"],
    [
      'from jinja2 import Template\nsee(Template("Hi {{ n }}{% if x %}").render(n="x"))',
      "'Hi x⟨unknown⟩'",
    ],
    ['from functools import lru_cache\n@lru_cache\ndef f():\n  return 1\nsee(f())', '1'],
    ['try:\n  x = 1\nexcept ImportError:\n  x = 2\nsee(x)', '1'],
    ['try:\n  x = make()\nexcept Exception:\n  x = 2\nsee(x)', 'lib.make() | 2'],
  ])('%s', async (source, expected) => {
    expect(await py(source)).toEqual([expected]);
  });
});

describe('modules', () => {
  it('follows packages, submodules, stars and imports inside functions', async () => {
    const others = {
      'pkg/__init__.py': 'from . import a\nfrom .b import *',
      'pkg/a.py': 'A = 1',
      'pkg/b.py': 'B = 2',
      'ns/c.py': 'C = 3',
    };
    const source = 'import pkg\ndef f():\n  from ns import c\n  see([pkg.a.A, pkg.B, c.C])';
    expect(await py(source, others)).toEqual(['[1, 2, 3]']);
  });

  it('reads prompt and data files', async () => {
    const source =
      'import yaml\nfrom pathlib import Path\nwith open("c.yaml") as f:\n  c = yaml.safe_load(f)\nsee([(Path(__file__).resolve().parent / "p" / "a.md").read_text(), c["k"]])';
    expect(await py(source, { 'p/a.md': 'Hello', 'c.yaml': 'k: v' })).toEqual(["['Hello', 'v']"]);
  });
});
