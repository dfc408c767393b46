import { describe, expect, it } from 'vitest';
import { schemaOf, schemaOfParameters } from '../../src/code/schema/index.js';
import { probe } from './evaluated.js';

const STRING = { type: 'string' };
const NUMBER = { type: 'number' };
const object = (properties, ...required) => ({
  type: 'object',
  properties,
  ...(required.length > 0 && { required }),
});

async function fromScript(expression, before = '') {
  const text = `import { z } from 'zod'; import { jsonSchema } from 'ai'; import { outside } from 'x';
    const Base = z.object({ a: z.string(), b: z.number() }); ${before}; probe(${expression})`;
  const { value, textAt } = await probe('a.ts', text);
  return { schema: schemaOf(value), textAt };
}

const PYTHON_IMPORTS = `
from typing import Annotated, ClassVar, Dict, List, Literal, NotRequired, Optional, TypedDict, Union
from dataclasses import dataclass, field
from enum import Enum
from pydantic import BaseModel, Field, conint, field_validator
from annotated_types import Le
from x import Outside
`;

async function fromPython(expression, before = '') {
  return schemaOf((await probe('a.py', `${PYTHON_IMPORTS}${before}\nprobe(${expression})`)).value);
}

describe('TypeScript', () => {
  it.each([
    [
      'z.number().int().positive().max(500)',
      { type: 'integer', exclusiveMinimum: 0, maximum: 500 },
    ],
    [
      'z.string().min(1).regex(/^a/).describe("An id")',
      { ...STRING, minLength: 1, pattern: '^a', description: 'An id' },
    ],
    ['z.coerce.number().nullable().min(1)', { type: ['number', 'null'], minimum: 1 }],
    ['z.iso.datetime()', { ...STRING, format: 'date-time' }],
    [
      'z.email().array().max(3)',
      { type: 'array', items: { ...STRING, format: 'email' }, maxItems: 3 },
    ],
    ['z.enum(["a", "b"])', { ...STRING, enum: ['a', 'b'] }],
    [
      'z.union([z.literal(1), z.literal(2), z.null()])',
      { type: ['number', 'null'], enum: [1, 2, null] },
    ],
    ['z.string().or(z.number())', { anyOf: [STRING, NUMBER] }],
    ['z.record(z.string(), z.number())', { type: 'object', additionalProperties: NUMBER }],
    [
      'z.object({ a: z.optional(z.string()), b: z.number().default(1) })',
      object({ a: STRING, b: { ...NUMBER, default: 1 } }),
    ],
    [
      'Base.omit({ a: true }).extend({ c: Base.shape.a })',
      object({ b: NUMBER, c: STRING }, 'b', 'c'),
    ],
    [
      'Base.pick({ a: true }).partial().strict()',
      { ...object({ a: STRING }), additionalProperties: false },
    ],
    [
      '{ ...Base.shape, type: z.string() }',
      object({ a: STRING, b: NUMBER, type: STRING }, 'a', 'b', 'type'),
    ],
    ['Base.shape', object({ a: STRING, b: NUMBER }, 'a', 'b')],
    ['z.toJSONSchema(Base)', object({ a: STRING, b: NUMBER }, 'a', 'b')],
    ['{}', object({})],
    [
      'jsonSchema({ type: "object", properties: { a: { type: "string" } } })',
      object({ a: STRING }),
    ],
  ])('reads %s', async (expression, json) => {
    const { schema } = await fromScript(expression);
    expect([schema.json, schema.partial]).toEqual([json, false]);
  });

  it.each([
    ['z.number().max(outside)', NUMBER],
    ['z.number().refine((n) => n < 5)', NUMBER],
    ['z.object({ a: outside, ...outside.more })', object({ a: {} })],
    [
      '{ type: "object", properties: { a: outside }, required: ["a", ...outside] }',
      object({ a: {} }),
    ],
  ])('marks %s as partly read', async (expression, json) => {
    const { schema } = await fromScript(expression);
    expect([schema.json, schema.partial]).toEqual([json, true]);
  });

  it('gives nothing for what is no schema', async () => {
    expect((await fromScript('outside')).schema).toBeUndefined();
  });

  it('keeps where each property is declared', async () => {
    const { schema, textAt } = await fromScript('Base.extend({ c: z.any() })');
    expect(Object.values(schema.propertySpans).map(textAt)).toEqual([
      'a: z.string()',
      'b: z.number()',
      'c: z.any()',
    ]);
  });

  it('stops on a schema that doubles at every level', async () => {
    const levels = Array.from(
      { length: 35 },
      (_, n) => `const s${n + 1} = z.object({ a: s${n}, b: s${n} })`,
    );
    const { schema } = await fromScript('s35', `const s0 = Base; ${levels.join(';')}`);
    expect(schema.partial).toBe(true);
  });
});

describe('Python', () => {
  it.each([
    ['Optional[List[str]]', { type: ['array', 'null'], items: STRING }],
    ['Union[str, float]', { anyOf: [STRING, NUMBER] }],
    ['float | None', { type: ['number', 'null'] }],
    ['Literal["a"]', { ...STRING, enum: ['a'] }],
    ['dict[str, float]', { type: 'object', additionalProperties: NUMBER }],
    [
      'Annotated[float, "Euros", Field(gt=0), Le(9)]',
      { ...NUMBER, description: 'Euros', exclusiveMinimum: 0, maximum: 9 },
    ],
    ['conint(ge=1)', { type: 'integer', minimum: 1 }],
    ['{"a": float, "type": str}', object({ a: NUMBER, type: STRING }, 'a', 'type')],
  ])('reads %s', async (expression, json) => {
    const schema = await fromPython(expression);
    expect([schema.json, schema.partial]).toEqual([json, false]);
  });

  it('reads a Pydantic model with what it inherits', async () => {
    const classes = `
class Size(str, Enum):
    SMALL = "s"
class Base(BaseModel):
    sender: str = Field(..., alias="from", max_length=9)
class Order(Base):
    """An order."""
    LIMIT: ClassVar[int] = 1
    size: Size
    note: str = Field(default="", description="Free text")`;
    const schema = await fromPython('Order.model_json_schema()', classes);
    const properties = {
      from: { ...STRING, maxLength: 9 },
      size: { ...STRING, enum: ['s'] },
      note: { ...STRING, default: '', description: 'Free text' },
    };
    expect(schema.json).toEqual({
      ...object(properties, 'from', 'size'),
      description: 'An order.',
    });
    expect(schema.partial).toBe(false);
  });

  it.each([
    ['class A(TypedDict):\n a: str\n b: NotRequired[str]', ['a']],
    ['class A(TypedDict, total=False):\n a: str\n b: str', undefined],
    ['@dataclass\nclass A:\n a: str\n b: list = field(default_factory=list)', ['a']],
  ])('knows what is required in %s', async (source, required) => {
    const { json } = await fromPython('A', source);
    expect([Object.keys(json.properties), json.required]).toEqual([['a', 'b'], required]);
  });

  it.each([
    'class A(Outside):\n a: str',
    'class A(BaseModel):\n a: List["A"]',
    'class A(BaseModel):\n a: str\n @field_validator("a")\n def check(cls, a): return a',
  ])('marks %s as partly read', async (source) => {
    expect(await fromPython('A', source)).toMatchObject({
      partial: true,
      json: { required: ['a'] },
    });
  });

  it.each([
    [
      'Google',
      'Args:\n    to (str): Who gets\n        the money.\n    amount: In euros.\n\nReturns:\n    to: Not this.',
    ],
    [
      'NumPy',
      'Parameters\n----------\nto : str\n    Who gets\n    the money.\namount\n    In euros.\n\nReturns\n-------\nto : str\n    Not this.',
    ],
    [
      'Sphinx',
      ':param str to: Who gets\n    the money.\n:param amount: In euros.\n:returns: Not this.',
    ],
  ])('reads parameters with a %s docstring', async (_, sections) => {
    const doc = `"""Pays.\n\n${sections}\n"""`.replaceAll('\n', '\n    ');
    const { value } = await probe(
      'a.py',
      `def pay(ctx, to: str, amount: float = 5):\n    ${doc}\nprobe(pay)`,
    );
    expect(schemaOfParameters(value, (name) => name === 'ctx').json).toEqual(
      object(
        {
          to: { ...STRING, description: 'Who gets the money.' },
          amount: { ...NUMBER, default: 5, description: 'In euros.' },
        },
        'to',
      ),
    );
  });
});
