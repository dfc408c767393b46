import { APPROVED, isApproval, type Fact } from '../model/contract.js';
import type { Severity } from '../model/finding.js';
import type { Invariant, ToolSelector } from '../model/invariant.js';
import { printExpression } from '../model/print-expression.js';
import type { Span } from '../model/span.js';
import { keyOf, type Value } from '../policy/evaluate.js';
import { recordOf, type RunState } from '../policy/step/state.js';
import type { Breach } from '../policy/step/step.js';
import type { Rulebook } from './rulebook.js';

const MAX_SHOWN_VALUE = 80;

/** One way in which a call falls short of the policy. */
export interface Reason {
  readonly kind: 'schema' | 'requires' | 'approval' | 'where' | 'flow' | 'invariant' | 'error';
  readonly severity: Severity;
  /** Whole sentences, for a model or a person. */
  readonly message: string;
  /** The bare name of the missing fact. */
  readonly fact?: string;
  /** The tools that would establish it. */
  readonly establishedBy?: readonly string[];
  /** The invariant or the label. */
  readonly name?: string;
  readonly recovery?: string;
}

/** The fact that a breach is the lack of, if it is one. */
export function lackedBy(breach: Breach): { fact: Fact; keys: readonly Value[] } | undefined {
  if (breach.kind === 'requires') return { fact: breach.requirement.fact, keys: breach.keys };
  if (breach.kind !== 'gate' || breach.gate.kind !== 'fact') return undefined;
  return { fact: breach.gate.fact, keys: breach.keys };
}

export function lacksApproval(breach: Breach): boolean {
  const lacked = lackedBy(breach);
  return lacked
    ? isApproval(lacked.fact)
    : breach.kind === 'gate' && breach.gate.kind === 'approval';
}

/** A fact that is both required and gated on gives one reason. */
export function explainAll(breaches: readonly Breach[], book: Rulebook, state: RunState): Reason[] {
  const reasons = breaches.map((breach) => explain(breach, book, state));
  return [...new Map(reasons.map((reason) => [reason.message, reason])).values()];
}

function explain(breach: Breach, book: Rulebook, state: RunState): Reason {
  const severity = 'error';
  if (lacksApproval(breach)) {
    const message = 'A person has not approved this call.';
    return { kind: 'approval', severity, fact: APPROVED, message };
  }
  const lacked = lackedBy(breach);
  if (breach.kind === 'requires' && breach.requirement.definition) {
    const { fact, definition } = breach.requirement;
    const message = `The fact ${writtenFact(fact.name, breach.keys)} does not hold. It means ${printExpression(definition)}.`;
    return { kind: 'requires', severity, fact: fact.name, establishedBy: [], message };
  }
  if (lacked?.keys.some((key) => (key ?? null) === null)) {
    const { name, keys } = lacked.fact;
    const message = `The fact ${printExpression({ kind: 'fact', name, keys })} cannot hold, since its key is missing.`;
    return { ...missingFact(name, lacked.keys, book, state), message };
  }
  if (lacked) return missingFact(lacked.fact.name, lacked.keys, book, state);
  if (breach.kind === 'invariant') return brokenInvariant(breach, book);
  if (breach.kind === 'forbids') {
    const name = breach.label.value;
    const message = `Its arguments may derive from ${name} data, which the conversation has read.`;
    return { kind: 'flow', severity, name, message };
  }
  const condition = breach.kind === 'where' ? quote(breach.condition.span, book) : 'its gate';
  return { kind: 'where', severity, message: `Its arguments must meet ${condition}.` };
}

function quote({ start, end }: Span, { text }: Rulebook): string {
  const written = text
    .slice(start, end)
    .replace(/^[>|][+-]?\s/, '')
    .trim();
  return written.replace(/^(["'])(.*)\1$/s, '$2').replace(/\s+/g, ' ');
}

function shortened(key: string): string {
  return key.length > MAX_SHOWN_VALUE ? `${key.slice(0, MAX_SHOWN_VALUE)}...` : key;
}

function writtenFact(fact: string, keys: readonly Value[]): string {
  return keys.length > 0 ? `${fact}(${keys.map(keyOf).map(shortened).join(', ')})` : fact;
}

function missingFact(
  fact: string,
  keys: readonly Value[],
  { policy }: Rulebook,
  state: RunState,
): Reason {
  const written = writtenFact(fact, keys);
  const establishedBy = policy.tools
    .filter(({ contract }) => contract.establishes.some((given) => given.fact.name === fact))
    .map(({ key, pattern, byEffect }) => (byEffect ? key : pattern));
  const events = policy.events.filter((event) => event.fact === fact);
  const sources = [
    ...establishedBy,
    ...events.map(({ role }) => `a message from ${role ? `the ${role}` : 'anyone'}`),
  ];
  const expired = recordOf(state, fact, keys);
  const lack = expired
    ? `The fact ${written}, from ${expired.source}, has expired.`
    : `The fact ${written} is not established.`;
  const message = sources.length > 0 ? `${lack} It comes from ${sources.join(' or ')}.` : lack;
  return { kind: 'requires', severity: 'error', fact, establishedBy, message };
}

function brokenInvariant(
  { invariant, entity, lacks }: Breach & { kind: 'invariant' },
  book: Rulebook,
): Reason {
  const { name, per, recovery, severity = 'error' } = invariant;
  if (lacks !== undefined) {
    const message = `It cannot be held to ${name} without the argument ${lacks}.`;
    return { kind: 'invariant', severity, name, message };
  }
  const about = per === undefined ? '' : ` for ${per} ${shortened(entity)}`;
  const message = `It breaks ${name}${about}: ${demandOf(invariant)}${scopeOf(invariant, book)}.`;
  return { kind: 'invariant', severity, name, message, ...(recovery && { recovery }) };
}

/** A model is not told that a new conversation would start the count again. */
function scopeOf(invariant: Invariant, { isEnforced }: Rulebook): string {
  if (invariant.across) return ' across conversations';
  return 'atMost' in invariant && !isEnforced ? ' per conversation' : '';
}

function namesOf({ patterns, effects, except }: ToolSelector): string {
  const names = [...patterns, ...effects.map((effect) => `a tool with the effect ${effect}`)];
  return `${except ? 'any tool but ' : ''}${names.join(' or ')}`;
}

function demandOf(invariant: Invariant): string {
  switch (invariant.form) {
    case 'never':
      return `${namesOf(invariant.tools)} may never be called`;
    case 'count': {
      const times = invariant.atMost === 1 ? 'once' : `${String(invariant.atMost)} times`;
      return `${namesOf(invariant.tools)} may be called at most ${times}`;
    }
    case 'sum':
      return `the total ${invariant.argument.join('.')} of ${namesOf(invariant.tools)} may not pass ${String(invariant.atMost)}`;
    case 'exclusive':
      return `${invariant.groups.map(namesOf).join(' and ')} exclude each other`;
    case 'order':
      return `the order is ${invariant.stages.map(namesOf).join(', then ')}`;
    case 'eventually': {
      const within =
        invariant.within === undefined
          ? ''
          : `, with at most ${String(invariant.within)} calls between`;
      return `${namesOf(invariant.tools)} must follow ${namesOf(invariant.after)}${within}`;
    }
    case 'never-after': {
      const until = invariant.until ? ` until ${namesOf(invariant.until)} has succeeded` : '';
      return `${namesOf(invariant.tools)} may not follow ${namesOf(invariant.after)}${until}`;
    }
  }
}
