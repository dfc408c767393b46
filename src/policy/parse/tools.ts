import {
  createContract,
  type Establishment,
  type Expiry,
  type Fact,
  type Gate,
  type Requirement,
} from '../../model/contract.js';
import { EFFECTS } from '../../model/effect.js';
import { didYouMean } from '../../source/suggest.js';
import type { EstablishedFact, RequiredFact, ToolContract } from '../document.generated.js';
import type { ToolEntry } from '../policy.js';
import { parseExpiry } from './durations.js';
import type { ExpressionReader } from './expressions.js';
import type { Field, Named } from './field.js';
import { listOf, type Problems } from './problems.js';

function requirement(
  field: Field<RequiredFact>,
  consumes: boolean,
  read: ExpressionReader,
): Requirement {
  const when = field.at('when');
  const fact = read.fact((field.at('fact') ?? field).data, 'before-call');
  if (consumes) read.definitions.refuse(fact, 'consumed');
  const definition = read.definitions.of(fact, fact.span);
  return {
    fact,
    when: when && read.condition(when.data, 'before-call', fact),
    consumes,
    origin: 'policy',
    ...(definition && { definition }),
  };
}

function expiry({ value, span }: Field<string>, read: ExpressionReader): Expiry | undefined {
  const hint = 'Write it like "5 calls", "1 turn" or "10m".';
  return parseExpiry(value) ?? read.problems.add(span, `"${value}" is not a lifetime. ${hint}`);
}

function establishment(field: Field<EstablishedFact>, read: ExpressionReader): Establishment {
  const [when, value, lifetime] = [field.at('when'), field.at('value'), field.at('expiresAfter')];
  const fact = read.fact((field.at('fact') ?? field).data, 'after-call');
  read.definitions.refuse(fact, 'established');
  return {
    fact,
    when: when && read.condition(when.data, 'after-call', fact),
    value: value && read.value(value.data, 'after-call', fact),
    expiresAfter: lifetime && expiry(lifetime, read),
  };
}

function approval(field: Field<string | boolean>, read: ExpressionReader): Gate | false {
  if (field.value === false) return false;
  const gate = { kind: 'approval', span: field.span, claimed: true } as const;
  return field.value === true ? gate : { ...gate, when: read.condition(field.data, 'before-call') };
}

function claim(kind: 'fact' | 'check', field: Field<string>, read: ExpressionReader): Gate {
  const fact = read.fact(field.data, 'before-call');
  if (kind === 'fact') read.definitions.refuse(fact, 'gated on. List it under "checks"');
  else read.definitions.of(fact, fact.span);
  return { kind, fact, span: fact.span, claimed: true };
}

function invalidation(field: Field<string>, read: ExpressionReader): Fact {
  const fact = read.fact(field.data, 'after-call');
  read.definitions.refuse(fact, 'invalidated');
  return fact;
}

function effectKey(
  pattern: string,
  { span, field }: Named<ToolContract>,
  problems: Problems,
): ToolEntry['byEffect'] {
  const [, except, name] = /^effect:\s*(!?)\s*(.*)$/.exec(pattern) ?? [];
  if (name === undefined) return undefined;
  for (const { key, keySpan } of field.present(['effect', 'description', 'input', 'output']))
    problems.add(keySpan, `"${key}" cannot be set for tools that are picked by their effect.`);
  const effect = EFFECTS.find((known) => known === name);
  if (effect) return { effect, except: except === '!' };
  const hint = didYouMean(name, EFFECTS) || ` The effects are ${listOf(EFFECTS, 'and')}.`;
  problems.add(span, `There is no effect "${name}".${hint}`);
  return undefined;
}

export function parseToolEntry(entry: Named<ToolContract>, read: ExpressionReader): ToolEntry {
  const { name: key, span, field } = entry;
  const slash = key.lastIndexOf('/');
  const [where, needsApproval] = [field.at('where'), field.at('needsApproval')];
  const gates = (list: 'gatedOn' | 'checks', kind: 'fact' | 'check'): Gate[] =>
    field.list(list).map((item) => claim(kind, item, read));
  const pattern = slash > 0 ? key.slice(slash + 1) : key;
  const byEffect = effectKey(pattern, entry, read.problems);
  const keepsApproval = byEffect !== undefined || field.at('keepApproval')?.value === true;
  const requires = [
    ...field.list('requires').map((item) => requirement(item, false, read)),
    ...field.list('consumes').map((item) => requirement(item, true, read)),
  ];
  return {
    key,
    span,
    scope: slash > 0 ? key.slice(0, slash) : undefined,
    ...(byEffect ? { pattern: '*', byEffect } : { pattern }),
    description: field.at('description')?.data.text(),
    input: field.at('input')?.data.schema(),
    output: field.at('output')?.data.schema(),
    needsApproval: needsApproval && approval(needsApproval, read),
    contract: createContract({
      ...(byEffect && { effectKeys: [byEffect] }),
      effect: field.at('effect')?.located,
      unattended: field.at('unattended')?.located,
      idempotent: field.at('idempotent')?.value,
      requires: keepsApproval ? requires.map((each) => ({ ...each, blanket: true })) : requires,
      establishes: field.list('establishes').map((item) => establishment(item, read)),
      invalidates: field.list('invalidates').map((item) => invalidation(item, read)),
      gates: [...gates('gatedOn', 'fact'), ...gates('checks', 'check')],
      where: where ? [{ value: read.condition(where.data, 'where'), span: where.span }] : [],
      returns: field.at('returns')?.value ?? [],
      forbids: field.list('forbids').map(({ located }) => located),
      sanitizes: field.at('sanitizes')?.value ?? [],
      reads: field.at('reads')?.value ?? [],
      writes: field.at('writes')?.value ?? [],
    }),
  };
}
