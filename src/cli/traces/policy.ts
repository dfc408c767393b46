import { resolve } from 'node:path';
import { loadToolFile } from '../../loaders/formats/tool-list/file.js';
import { InputError } from '../../model/input-error.js';
import { createModel } from '../../model/model.js';
import { locatingErrors } from '../../pipeline/located-error.js';
import type { Policy } from '../../policy/policy.js';
import { readPolicy } from '../../policy/read.js';
import { isGlob, namesOf } from '../../policy/selectors.js';
import { describeMiss, isSlip, nearMissesOf } from '../../runtime/near-misses.js';
import { Rulebook } from '../../runtime/rulebook.js';
import { filesOnDisk } from '../../source/disk.js';
import type { Files } from '../../source/files.js';
import { pathWithin } from '../../source/paths.js';
import { nearestName } from '../../source/suggest.js';

export interface OpenPolicy {
  readonly book: Rulebook;
  /** Of the tools in the lists that the policy names. They help to tell a tool's effect. */
  readonly descriptions: ReadonlyMap<string, string>;
}

/** The named policy, or the one in the working directory. No code is read. */
export function openPolicy(config: string | undefined): OpenPolicy | undefined {
  const files = filesOnDisk('.', { config });
  const policy = locatingErrors(files, () =>
    readPolicy(files, config && pathWithin(files.root, resolve(config))),
  );
  if (!policy) return undefined;
  return {
    book: new Rulebook(policy, files.read(policy.file).text ?? ''),
    descriptions: descriptionsIn(policy, files),
  };
}

export function requirePolicy(config: string | undefined): OpenPolicy {
  const opened = openPolicy(config);
  if (opened) return opened;
  const message =
    'There is no antecede.yaml in this folder. Name the policy with --config, or draft one with "antecede mine".';
  throw new InputError({ message });
}

function descriptionsIn({ agents }: Policy, files: Files): Map<string, string> {
  const model = createModel();
  for (const { value } of agents.flatMap(({ toolFiles }) => toolFiles))
    loadToolFile(files, model, pathWithin(files.root, value));
  return new Map(model.tools.map(({ name, description }) => [name, description?.value ?? '']));
}

/** A sentence for each tool whose calls escaped the policy by a near miss of their names. */
export function missedTools(
  { book, descriptions }: OpenPolicy,
  called: ReadonlySet<string>,
): string[] {
  const known = [...called, ...descriptions.keys()];
  return [...called]
    .flatMap((tool) => nearMissesOf(book.policy, tool))
    .filter((miss) => isSlip(miss, known))
    .map(describeMiss);
}

/** A sentence for each name in the policy that matches nothing, and is close to a tool that the policy leaves out. */
export function likelySlips(
  { book: { policy }, descriptions }: OpenPolicy,
  tools: ReadonlySet<string>,
): string[] {
  const called = new Set([...tools].flatMap(namesOf));
  const declared = new Set(
    policy.tools.flatMap(({ pattern, description }) => (description ? pattern : [])),
  );
  const named = new Set([
    ...policy.tools.map(({ pattern }) => pattern),
    ...policy.invariantTools.map(({ value }) => value),
  ]);
  const others = [...called, ...descriptions.keys()].filter((name) => !named.has(name));
  return [...named].flatMap((name) => {
    const isKnown =
      isGlob(name) || called.has(name) || descriptions.has(name) || declared.has(name);
    const near = isKnown ? undefined : nearestName(name, others);
    return near
      ? `warning: the policy names "${name}", which no run calls. Did you mean "${near}"?`
      : [];
  });
}
