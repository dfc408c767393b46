import { posix } from 'node:path';
import type { Wiring } from '../../behaviour/guard.js';
import { placesOfPath } from '../../code/evaluate/builtins/paths.js';
import { isCallOf } from '../../code/origin.js';
import { argumentOf, optionsOf } from '../../code/read.js';
import type { Miswiring } from '../../model/guard.js';
import { spanKey } from '../../model/span.js';
import type { Binding } from '../../model/tool.js';
import { matchesName } from '../../policy/selectors.js';
import { isGuardInCode } from '../kit/guard.js';
import type { Context } from './context.js';
import type { Place } from './places.js';

/** A guard proves nothing of this policy unless it enforces it. One whose policy cannot be told is taken on trust. */
export function settleGuards(places: readonly Place[], context: Context): void {
  const { policy, model } = context;
  const reported = new Set<string>();
  for (const place of places) {
    const { binding } = place;
    const { guard } = binding;
    if (!isGuardInCode(guard)) continue;
    const { span } = guard;
    const files = policyFilesOf(guard, context);
    const other = files.find((file) => file !== undefined && file !== policy.file);
    if (other === undefined) {
      const miswirings = [...(guard.miswirings ?? []), ...misplaced(guard, place, context)];
      const value = files.includes(undefined) ? 'claimed' : 'seen';
      binding.guard = { ...guard, value, miswirings };
      if (!miswirings.some(({ loses }) => loses.includes('call'))) addPredicates(binding, guard);
      continue;
    }
    binding.guard = undefined;
    if (reported.has(spanKey(span))) continue;
    reported.add(spanKey(span));
    const reason = `this guard takes its policy from ${other}, so it is not counted as enforcing ${policy.file}`;
    model.gaps.push({ span, reason, help: `give \`createGuard\` the path of ${policy.file}` });
  }
}

/** The files that the guard's policy may come from. Text or data comes from the file that it is written in. */
function policyFilesOf(
  { policy: source }: Wiring,
  { files, policy }: Context,
): (string | undefined)[] {
  if (!source) return [undefined];
  return optionsOf(source.value).map((value) => {
    if (value.kind === 'record') return value.span.file;
    const isUrl = isCallOf(value, ['', 'url'], 'URL');
    const path = isUrl ? argumentOf(value, 0) : value;
    const last = path?.kind === 'string' ? path.pieces.at(-1) : undefined;
    if (last?.text === undefined) return undefined;
    if (/\n|:\s|\{/.test(last.text)) return last.span.file;
    const places = isUrl ? [] : placesOfPath(files, path, source.reader);
    const found = places.find((file) => file === policy.file || files.has(file)) ?? places.at(-1);
    // Under a folder that is not known, a file of the policy's name may or may not be the policy.
    return (
      found ?? (posix.basename(last.text) === posix.basename(policy.file) ? undefined : last.text)
    );
  });
}

/** `wrap` applies an entry such as `billing/refund` only if it is told that `billing` holds the tool. */
function misplaced(
  { agents, span }: Wiring,
  { binding, scopes }: Place,
  { policy }: Context,
): Miswiring[] {
  const missed = policy.tools.find(
    ({ scope, pattern }) =>
      scope !== undefined &&
      matchesName(pattern, binding.name) &&
      scopes.some((name) => matchesName(scope, name)) &&
      agents?.some((name) => matchesName(scope, name)) === false,
  );
  if (!missed) return [];
  const cause = `The guard is told that another agent holds ${binding.name}, so it does not apply the entry ${missed.key}`;
  return [
    {
      loses: ['call'],
      span,
      cause,
      remedy: `pass \`{ agent: '${scopes[0] ?? ''}' }\` to \`wrap\``,
    },
  ];
}

/** A predicate asks the world just before the call, as a tool's own check does. */
function addPredicates({ contract }: Binding, { predicates, span }: Wiring): void {
  for (const { fact } of contract.requires) {
    if (predicates.includes(fact.name))
      contract.gates.push({ kind: 'check', fact, span, claimed: false });
  }
}
