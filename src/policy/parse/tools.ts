import {
  createContract,
  type Establishment,
  type Expiry,
  type Fact,
  type Gate,
  type Requirement,
} from '../../model/contract.js';
import type { EstablishedFact, RequiredFact, ToolContract } from '../document.generated.js';
import type { ToolEntry } from '../policy.js';
import { parseExpiry } from './durations.js';
import type { ExpressionReader } from './expressions.js';
import type { Field, Named } from './field.js';

function requirement(
  field: Field<RequiredFact>,
  consumes: boolean,
  read: ExpressionReader,
): Requirement {
  const when = field.at('when');
  return {
    fact: read.fact((field.at('fact') ?? field).data, 'before-call'),
    when: when && read.condition(when.data, 'before-call'),
    consumes,
    origin: 'policy',
  };
}

function expiry({ value, span }: Field<string>, read: ExpressionReader): Expiry | undefined {
  const hint = 'Write it like "5 calls", "1 turn" or "10m".';
  return parseExpiry(value) ?? read.problems.add(span, `"${value}" is not a lifetime. ${hint}`);
}

function establishment(field: Field<EstablishedFact>, read: ExpressionReader): Establishment {
  const [when, value, lifetime] = [field.at('when'), field.at('value'), field.at('expiresAfter')];
  return {
    fact: read.fact((field.at('fact') ?? field).data, 'after-call'),
    when: when && read.condition(when.data, 'after-call'),
    value: value && read.value(value.data, 'after-call'),
    expiresAfter: lifetime && expiry(lifetime, read),
  };
}

function approval(field: Field<string | boolean>, read: ExpressionReader): Gate | false {
  if (field.value === false) return false;
  const gate = { kind: 'approval', span: field.span, claimed: true } as const;
  return field.value === true ? gate : { ...gate, when: read.condition(field.data, 'before-call') };
}

function claim(kind: 'fact' | 'check', fact: Fact): Gate {
  return { kind, fact, span: fact.span, claimed: true };
}

export function parseToolEntry(entry: Named<ToolContract>, read: ExpressionReader): ToolEntry {
  const { name: key, span, field } = entry;
  const slash = key.lastIndexOf('/');
  const [where, needsApproval] = [field.at('where'), field.at('needsApproval')];
  const gates = (list: 'gatedOn' | 'checks', kind: 'fact' | 'check'): Gate[] =>
    field.list(list).map(({ data }) => claim(kind, read.fact(data, 'before-call')));
  return {
    key,
    span,
    scope: slash > 0 ? key.slice(0, slash) : undefined,
    pattern: slash > 0 ? key.slice(slash + 1) : key,
    description: field.at('description')?.data.text(),
    input: field.at('input')?.data.schema(),
    output: field.at('output')?.data.schema(),
    needsApproval: needsApproval && approval(needsApproval, read),
    contract: createContract({
      effect: field.at('effect')?.located,
      unattended: field.at('unattended')?.located,
      idempotent: field.at('idempotent')?.value,
      requires: [
        ...field.list('requires').map((item) => requirement(item, false, read)),
        ...field.list('consumes').map((item) => requirement(item, true, read)),
      ],
      establishes: field.list('establishes').map((item) => establishment(item, read)),
      invalidates: field.list('invalidates').map(({ data }) => read.fact(data, 'after-call')),
      gates: [...gates('gatedOn', 'fact'), ...gates('checks', 'check')],
      where: where ? [{ value: read.condition(where.data, 'before-call'), span: where.span }] : [],
      returns: field.at('returns')?.value ?? [],
      forbids: field.list('forbids').map(({ located }) => located),
      sanitizes: field.at('sanitizes')?.value ?? [],
      reads: field.at('reads')?.value ?? [],
      writes: field.at('writes')?.value ?? [],
    }),
  };
}
