import { isInAnyPackage, originOf } from '../../../code/origin.js';
import type { Language } from '../../../model/language.js';
import type { CallValue, Value } from '../../../code/value.js';
import { isAtLeast, versionOf } from '../../../code/versions.js';
import type { Remedies } from '../../../model/remedies.js';
import type { Kit } from '../../kit/kit.js';

export const PACKAGES = { typescript: ['@openai/agents', '@openai/agents-*'], python: ['agents'] };

/** How the SDK differs between its two languages. */
export interface Dialect {
  /** The name under which it is installed. */
  readonly distribution: string;
  /** The name that the model sees for a function tool. */
  readonly toolName: (written: string) => string;
  /** The same for an agent that is handed off to, or used as a tool. */
  readonly agentName: (written: string) => string;
  readonly approval: string;
  /** Tools can run while an input guardrail is still deciding. */
  readonly racesGuardrails: boolean;
  /** The first version in which a turn limit of nothing means no limit. */
  readonly liftsLimitSince: string;
  readonly remedies: Remedies;
}

const underscored = (written: string): string => written.replace(/[^A-Za-z0-9]/g, '_');

export const DIALECTS: Readonly<Record<Language, Dialect>> = {
  typescript: {
    distribution: '@openai/agents',
    toolName: underscored,
    agentName: underscored,
    approval: 'needsApproval: true',
    racesGuardrails: false,
    liftsLimitSince: '0.10.0',
    remedies: {
      approval:
        'add `needsApproval: true` to {tool}, and approve each interruption only when a person says yes',
      gate: 'gate {tool} with `isEnabled: ({ runContext }) => runContext.context.{fact}`. Pass `context: { {fact}: false }` to `run`, and put `if (runContext) runContext.context.{fact} = true;` after the check in the tool that makes it, whose second parameter is `runContext`',
      keyedGate:
        "start {tool}'s `execute`, whose second parameter is `runContext`, with `if (!runContext?.context.{fact}.has({key})) throw new Error('Not yet.');`. Pass `context: { {fact}: new Set() }` to `run`, and put `runContext?.context.{fact}.add({key});` after the check in the tool that makes it",
      testAnswer: 'call `state.approve` only on a yes, and `state.reject` otherwise',
      limit: 'pass `maxTurns: 10` to `run`',
      fixDestination:
        "take the destination out of {tool}'s `parameters` and read it from the run's context",
    },
  },
  python: {
    distribution: 'openai-agents',
    toolName: (written) => written,
    agentName: (written) => underscored(written).toLowerCase(),
    approval: 'needs_approval=True',
    racesGuardrails: true,
    liftsLimitSince: '0.16.0',
    remedies: {
      approval:
        'add `needs_approval=True` to {tool}, and approve each interruption only when a person says yes',
      gate: 'gate {tool} with `is_enabled=lambda ctx, agent: ctx.context.{fact}`. Give each run a `context` with `{fact}=False`, and put `ctx.context.{fact} = True` after the check in the tool that makes it, whose first parameter is `ctx: RunContextWrapper`',
      keyedGate:
        'start {tool}, whose first parameter is `ctx: RunContextWrapper`, with `if {key} not in ctx.context.{fact}: raise ValueError("Not yet.")`. Give each run a `context` with `{fact}=set()`, and put `ctx.context.{fact}.add({key})` after the check in the tool that makes it',
      testAnswer: 'call `state.approve` only on a yes, and `state.reject` otherwise',
      limit: 'pass `max_turns=10` to `Runner.run`',
      fixDestination:
        "take the destination out of {tool}'s parameters and read it from the run's context",
    },
  },
};

/** Whether the project is known to use a version before this one. */
export function isOlderThan(
  { code }: Kit,
  { span, language }: CallValue,
  release: string,
): boolean {
  const version = versionOf(code.files, DIALECTS[language].distribution, span.file, language);
  return version !== undefined && !isAtLeast(version, release);
}

/** The Python SDK has had `needs_approval` since 0.8. */
export function lacksApproval(kit: Kit, call: CallValue): boolean {
  return call.language === 'python' && isOlderThan(kit, call, '0.8.0');
}

export function remediesFor(kit: Kit, call: CallValue): Remedies {
  const { remedies } = DIALECTS[call.language];
  if (!lacksApproval(kit, call)) return remedies;
  return {
    ...remedies,
    approval: `move to openai-agents 0.8 or later, ${remedies.approval ?? ''}`,
  };
}

/** How a call's callee is reached from the SDK, such as `Runner`, `()`, `run`. Empty for any other value. */
export function sdkPathOf(value: Value | undefined): readonly string[] {
  if (value?.kind !== 'call') return [];
  const { module, path } = originOf(value.callee);
  // The packages go by language, since npm's `agents` is another product with an `Agent` class.
  const isOurs = isInAnyPackage(module, PACKAGES[value.language]);
  return isOurs ? path : [];
}

/** The SDK's function or class that a value is a call of, also as a decorator with arguments. */
export function sdkNameOf(value: Value | undefined): string | undefined {
  if (value?.kind !== 'call') return undefined;
  if (value.decorates && value.callee.kind === 'call') return sdkNameOf(value.callee);
  return value.callee.kind === 'external' ? sdkPathOf(value).at(-1) : undefined;
}
