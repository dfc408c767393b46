// Counts what the runs have in common. It keeps counts by tool and parameter, and nothing of any run.
import { splitWords } from '../../heuristics/words.js';
import { isJsonArray, isJsonObject } from '../../model/json.js';
import type { Value } from '../../policy/evaluate.js';
import { getOrCreate } from '../../util/maps.js';
import type { ToolResult } from '../result.js';
import type { Rulebook } from '../rulebook.js';
import { wasStopped, type RecordedCall, type Trace } from '../traces/trace.js';
import { Claims, Tally } from './tally.js';

/** Proposed for `failsWhen` where the policy has none. */
export const USUAL_FAILURE = '^Error';
const IDENTIFYING = new Set('id ids uuid key number code reference ref sku path email'.split(' '));
const NAME = /^[A-Za-z_]\w*$/;

/** Where a value was seen: as a tool's argument, as its result or a field of that, or deeper inside the result. */
export interface Source {
  readonly tool: string;
  /** As a fact's key is written. Absent when the value lay too deep for a policy to name. */
  readonly key?: string;
}

/** What is known of one tool that acts. */
export class Habits {
  /** Claims are the families of tools that had succeeded before its first call. */
  readonly before = new Claims();
  /** By parameter. Claims are the sources, as JSON, that had given its value for each call. */
  readonly sources = new Map<string, Claims>();
  /** That it was called once for each value of a parameter or, under the empty name, once in all. */
  readonly once = new Map<string, Tally>();
  /** By another such tool, for runs with both: that they never had the same value of a parameter. */
  readonly apart = new Map<string, Map<string, Tally>>();
  /** By another such tool: in how many runs both were called. */
  readonly together = new Map<string, number>();
}

/** `find_user_by_email` and `find_user_by_name` are two ways to do one thing, and have one family. */
export function familyOf(tool: string): string {
  return /^(.+?)(?:[_-](?:by|via)[_-]|(?<=[a-z])(?:By|Via)[A-Z])/.exec(tool)?.[1] ?? tool;
}

function scalarsIn(value: Value): string[] {
  if (isJsonArray(value)) return value.flatMap(scalarsIn);
  if (!isJsonObject(value)) return isKey(value) ? [JSON.stringify(value)] : [];
  return Object.entries(value).flatMap(([name, part]) => [
    JSON.stringify(name),
    ...scalarsIn(part),
  ]);
}

function isKey(value: Value): value is string | number {
  return typeof value === 'number' || (typeof value === 'string' && value !== '');
}

/** The arguments that name an entity. */
function identifiersOf({ args = {} }: RecordedCall): [string, Value][] {
  return Object.entries(args).filter(([name, value]) => {
    const isOneWord = typeof value === 'string' && /^\S*\d\S*$/.test(value) && /\D/.test(value);
    return NAME.test(name) && (isOneWord || IDENTIFYING.has(splitWords(name).at(-1) ?? ''));
  });
}

/** One run, as far as it has been read. */
class RunSoFar {
  readonly calls = new Map<string, RecordedCall[]>();
  readonly before = new Map<string, Set<string>>();
  /** By tool, then by parameter: the sources that have given its value in every call. */
  readonly supplied = new Map<string, Map<string, Set<string>>>();
  private readonly families = new Set<string>();
  private readonly sourcesOf = new Map<string, Set<string>>();

  acts(call: RecordedCall): void {
    getOrCreate(this.calls, call.tool, () => []).push(call);
    getOrCreate(this.before, call.tool, () => new Set(this.families));
    const supplied = getOrCreate(this.supplied, call.tool, () => new Map<string, Set<string>>());
    for (const [name, value] of identifiersOf(call)) {
      if (!isKey(value)) continue;
      const sources = this.sourcesOf.get(JSON.stringify(value)) ?? new Set();
      supplied.set(
        name,
        new Set([...(supplied.get(name) ?? sources)].filter((each) => sources.has(each))),
      );
    }
  }

  succeeded({ tool, args = {} }: RecordedCall, { value }: ToolResult): void {
    const family = familyOf(tool);
    this.families.add(family);
    const note = (seen: string, key?: string): void => {
      getOrCreate(this.sourcesOf, seen, () => new Set()).add(JSON.stringify({ tool: family, key }));
    };
    const fields = Object.entries(isJsonObject(value) ? value : {}).filter(([name]) =>
      NAME.test(name),
    );
    const named: [string, Value][] = [
      ...Object.entries(args).filter(([name]) => NAME.test(name)),
      ...fields.map(([name, field]): [string, Value] => [`$result.${name}`, field]),
      ['$result', value],
    ];
    for (const [key, seen] of named) if (isKey(seen)) note(JSON.stringify(seen), key);
    for (const seen of scalarsIn(value)) note(seen);
  }
}

export class Observations {
  runs = 0;
  /** Some result matched `USUAL_FAILURE`. */
  sawUsualFailure = false;
  readonly habits = new Map<string, Habits>();
  /** The tools of each family that were seen to succeed. */
  readonly families = new Map<string, Set<string>>();
  private readonly usualFailure = new RegExp(USUAL_FAILURE);

  constructor(
    readonly book: Rulebook,
    private readonly descriptions?: ReadonlyMap<string, string>,
  ) {}

  add(trace: Trace): void {
    this.runs++;
    const run = new RunSoFar();
    for (const entry of trace.entries) {
      if (entry.kind === 'message') continue;
      const { call } = entry;
      if (wasStopped(call)) continue;
      if (entry.kind === 'call') {
        if (this.acts(call.tool, trace)) run.acts(call);
      } else if (!this.hasFailed(entry.result)) {
        run.succeeded(call, entry.result);
        getOrCreate(this.families, familyOf(call.tool), () => new Set()).add(call.tool);
      }
    }
    for (const tool of run.calls.keys()) this.count(tool, run, trace.id);
  }

  private acts(tool: string, trace: Trace): boolean {
    const description = trace.descriptions?.get(tool) ?? this.descriptions?.get(tool);
    return this.book.termsOf(tool, [], description).effect !== 'read';
  }

  private hasFailed(result: ToolResult): boolean {
    this.sawUsualFailure ||=
      this.book.policy.failsWhen === undefined && this.usualFailure.test(result.text);
    return this.book.hasFailed(result);
  }

  private count(tool: string, run: RunSoFar, id: string): void {
    const habits = getOrCreate(this.habits, tool, () => new Habits());
    const calls = run.calls.get(tool) ?? [];
    const newTally = (): Tally => new Tally();
    habits.before.add(run.before.get(tool) ?? new Set(), id);
    getOrCreate(habits.once, '', newTally).add(calls.length === 1, id);
    for (const [name, sources] of run.supplied.get(tool) ?? []) {
      getOrCreate(habits.sources, name, () => new Claims()).add(sources, id);
      getOrCreate(habits.once, name, newTally).add(valuesOf(calls, name).size === calls.length, id);
    }
    for (const [other, others] of run.calls) {
      if (other <= tool) continue;
      habits.together.set(other, (habits.together.get(other) ?? 0) + 1);
      for (const name of run.supplied.get(tool)?.keys() ?? []) {
        if (!run.supplied.get(other)?.has(name)) continue;
        const theirs = valuesOf(others, name);
        const isApart = ![...valuesOf(calls, name)].some((value) => theirs.has(value));
        getOrCreate(
          getOrCreate(habits.apart, other, () => new Map<string, Tally>()),
          name,
          newTally,
        ).add(isApart, id);
      }
    }
  }
}

function valuesOf(calls: readonly RecordedCall[], name: string): Set<string> {
  return new Set(calls.map(({ args }) => JSON.stringify(args?.[name] ?? null)));
}
