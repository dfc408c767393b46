import { wrappingOf } from '../../code/evaluate/builtins/guard.js';
import { isCallOf } from '../../code/origin.js';
import { argumentOf, fieldOf, stringOf } from '../../code/read.js';
import type { Event, Summary } from '../../code/trace.js';
import type { Value } from '../../code/value.js';
import type { Located } from '../../model/span.js';
import type { Binding } from '../../model/tool.js';

/** The guard as the code sets it up. */
export interface GuardInCode extends Located<'seen'> {
  /** The file that its policy comes from, if that can be told. */
  readonly policyFile?: string;
  readonly hasStore?: boolean;
  /** The facts that the application's predicates vouch for. */
  readonly predicates: readonly string[];
}

export function isGuardInCode(guard: Binding['guard']): guard is GuardInCode {
  return guard !== undefined && 'predicates' in guard;
}

/** The guard around a tool's value, if it came out of `wrap`. */
export function guardOf(tool: Value): GuardInCode | undefined {
  const { span, creation } = wrappingOf(tool) ?? {};
  if (!span) return undefined;
  const predicates = creation && fieldOf(argumentOf(creation, 1), 'predicates');
  return {
    value: 'seen',
    span,
    hasStore: creation !== undefined && fieldOf(argumentOf(creation, 1), 'store') !== undefined,
    policyFile: creation && policyFileOf(argumentOf(creation, 0)),
    predicates: predicates?.kind === 'record' ? [...predicates.fields.keys()] : [],
  };
}

/** The guard on a tool that a hand-written loop runs: its code lies inside a function wrapped under its name. */
export function guardInside({ events }: Summary, name: string): GuardInCode | undefined {
  const wrapperOf = ({ moment }: Event): Value | undefined =>
    moment.helpers.map(({ callee }) => callee).find((callee) => wrappingOf(callee)?.key === name);
  const wrapper = events.map(wrapperOf).find(Boolean);
  return wrapper && guardOf(wrapper);
}

/** A path names the file. Text or data comes from the file that it is written in. */
function policyFileOf(policy: Value | undefined): string | undefined {
  if (policy?.kind === 'record') return policy.span.file;
  if (isCallOf(policy, ['', 'url'], 'URL')) return stringOf(argumentOf(policy, 0));
  if (policy?.kind !== 'string') return undefined;
  const last = policy.pieces.at(-1);
  if (last?.text === undefined) return undefined;
  return /\n|:\s|\{/.test(last.text) ? last.span.file : (stringOf(policy) ?? last.text);
}
