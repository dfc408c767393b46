import { impactFromWords } from '../heuristics/impact.js';
import type { Contract } from '../model/contract.js';
import type { Effect, Impact, Label } from '../model/effect.js';
import type { Invariant } from '../model/invariant.js';
import type { JsonObject } from '../model/json.js';
import { admits, contractOf, entriesFor } from '../policy/contracts.js';
import type { Policy, ToolEntry } from '../policy/policy.js';
import { matchesName, namesOf } from '../policy/selectors.js';
import { concerns, countsEveryCall, type CalledTool } from '../policy/step/automata.js';
import type { Change, RunState } from '../policy/step/state.js';
import type { Ending } from '../policy/step/step.js';
import { boundedPattern, type Pattern } from '../source/pattern.js';
import { isNear, nearMissesOf, type NearMiss } from './near-misses.js';
import type { ToolResult } from './result.js';

const MAX_CACHED_TOOLS = 10_000;

/** All that the policy says of one tool in one agent. */
export interface Terms extends CalledTool {
  readonly contract: Contract;
  readonly input?: JsonObject;
  /** Those that a call of it can move. */
  readonly invariants: readonly Invariant[];
  /** Those of them that all conversations share. */
  readonly bounds: readonly Invariant[];
  readonly nearMisses: readonly NearMiss[];
  readonly returns: readonly Label[];
  /** The labels of what the agent was given to start with. */
  readonly given: readonly Label[];
  /** The policy says `guarded: true` of the agent, or of each that may be the caller. */
  readonly isSaidGuarded: boolean;
  /** Entries about it, written `scope/tool`, that cannot be applied because the agent is not known, or its name is a near miss. */
  readonly unplaced: readonly ToolEntry[];
}

/** A policy, ready to be asked about calls and messages as they come. The guard and replay share it. */
export class Rulebook {
  private readonly terms = new Map<string, Terms>();
  private readonly failure?: Pattern;
  private readonly events: readonly { fact: string; role?: string; pattern: Pattern }[];
  /** Where the policy knows of one agent or workflow only, every call is made there. */
  private readonly soleScope?: string;

  /** `text` is the policy as written, for quoting it. */
  constructor(
    readonly policy: Policy,
    readonly text: string,
    readonly isEnforced = false,
  ) {
    const { failsWhen, events, agents, workflows } = policy;
    this.failure = failsWhen === undefined ? undefined : boundedPattern(failsWhen);
    this.events = events.map((event) => ({
      ...event,
      pattern: boundedPattern(event.matches, 'i'),
    }));
    const [only, second] = [...agents, ...workflows];
    this.soleScope = second ? undefined : only?.name;
  }

  /** `scopes` are the names of the agent that calls it, and of a workflow around that. */
  termsOf(tool: string, scopes: readonly string[] = [], description?: string): Terms {
    const key = [tool, description ?? '', ...scopes].join('\0');
    let terms = this.terms.get(key);
    if (!terms) {
      if (this.terms.size >= MAX_CACHED_TOOLS) this.terms.clear();
      const known = scopes.length === 0 && this.soleScope ? [this.soleScope] : scopes;
      terms = this.lookUp(tool, known, description);
      this.terms.set(key, terms);
    }
    return terms;
  }

  private lookUp(tool: string, scopes: readonly string[], description?: string): Terms {
    const { policy } = this;
    const names = namesOf(tool);
    const named = entriesFor(policy, names, scopes);
    const described =
      description ?? named.findLast((entry) => entry.description)?.description?.value;
    const impactBy = (entries: readonly ToolEntry[]): Impact =>
      impactFromWords(names.at(-1) ?? tool, described ?? '', contractOf(entries));
    const { effect, source } = impactBy(named);
    // A name is not enough for the guard to exempt a tool from `effect:!read`.
    const isDoubted = this.isEnforced && effect === 'read' && source !== 'policy';
    const effects: Effect[] = isDoubted ? [effect, 'unknown'] : [effect];
    const entries = entriesFor(policy, names, scopes, effects);
    const contract = contractOf(entries);
    const { returns } = impactBy(entries);
    const invariants = policy.invariants.filter(
      (invariant) => concerns(invariant, { tool, effect }) || countsEveryCall(invariant),
    );
    const isUnscoped = scopes.length === 0;
    const holders = [...policy.agents, ...policy.workflows].filter(
      ({ name }) => isUnscoped || scopes.includes(name),
    );
    return {
      tool,
      effect,
      contract,
      input: entries.findLast(({ input }) => input)?.input?.json,
      invariants,
      bounds: invariants.filter(({ across }) => across),
      nearMisses: nearMissesOf(policy, tool),
      returns: returns.filter((label) => !contract.sanitizes.includes(label)),
      given: holders.flatMap(({ inputLabels }) => inputLabels),
      isSaidGuarded:
        holders.length > 0 && holders.every((holder) => 'guarded' in holder && holder.guarded),
      unplaced: policy.tools.filter(
        (entry) =>
          !entries.includes(entry) &&
          admits(entry, effects) &&
          names.some((name) => matchesName(entry.pattern, name)) &&
          (isUnscoped || scopes.some((scope) => this.misspells(scope, entry))),
      ),
    };
  }

  private misspells(name: string, { scope = '' }: ToolEntry): boolean {
    const { agents, workflows, tools } = this.policy;
    const isKnown =
      [...agents, ...workflows].some((holder) => holder.name === name) ||
      tools.some((entry) => entry.scope === name);
    return !isKnown && isNear(scope, name);
  }

  endingOf({ isError, looksFailed, text, value }: ToolResult): Ending {
    return { ok: !isError && this.failure?.test(text) !== true, looksFailed, result: value };
  }

  hasFailed(result: ToolResult): boolean {
    return result.looksFailed || !this.endingOf(result).ok;
  }

  /** The facts that a message establishes. */
  eventsIn(role: string, text: string): string[] {
    return this.events
      .filter((event) => (event.role ?? role) === role && event.pattern.test(text))
      .map(({ fact }) => fact);
  }
}

/** What a message changes: a user's starts a turn, and any may establish facts. */
export function changesByMessage(
  state: RunState,
  role: string,
  facts: readonly string[],
  time: number,
): Change[] {
  const turn: Change[] = role === 'user' ? [{ kind: 'turn' }] : [];
  const since = { calls: state.calls, turns: state.turns + turn.length, time };
  const source = `a message from the ${role}`;
  return [
    ...turn,
    ...facts.map((name): Change => ({
      kind: 'establish',
      fact: { name, keys: [], source, since },
    })),
  ];
}
