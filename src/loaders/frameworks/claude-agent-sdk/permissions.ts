import { posix } from 'node:path';
import { foldersAround } from '../../../code/paths.js';
import { booleanOf, itemsOf, presentOptionsOf, stringOf } from '../../../code/read.js';
import type { CallValue, Slot, Value } from '../../../code/value.js';
import type { Gate } from '../../../model/contract.js';
import type { Gap, Located } from '../../../model/span.js';
import { entriesOf } from '../../kit/entries.js';
import type { Kit } from '../../kit/kit.js';
import { option, optionSlot, unreadOptions } from '../../kit/options.js';
import { siftDefences, siftGrants } from '../../shared/claude-permissions/ignored-rules.js';
import {
  modeNamed,
  refusal,
  type Hook,
  type Mode,
  type Permissions,
} from '../../shared/claude-permissions/permissions.js';
import { parseRule, type Rule } from '../../shared/claude-permissions/rule.js';
import { readSettings, type Settings } from '../../shared/claude-permissions/settings.js';
import { rulingOf, type Callback, type Ruling } from './callbacks.js';

/** From most permissive to least. */
const BY_LENIENCY: readonly Mode[] = [
  'bypassPermissions',
  'auto',
  'acceptEdits',
  'default',
  'plan',
  'dontAsk',
];

/** The rules in an option, with a gap for each part of it that is not known. */
export function rulesIn(kit: Kit, slot: Slot | undefined, gaps: Gap[]): Rule[] {
  const { entries, unread } = entriesOf(kit, slot);
  return [...entries, ...unread].flatMap(({ value, span }) => {
    const text = stringOf(value);
    if (text !== undefined) return [parseRule({ value: text, span })];
    gaps.push(kit.unread('a list of tools', value, span));
    return [];
  });
}

/** Of the modes that it may be, the one that lets most through. */
export function modeIn(
  kit: Kit,
  source: Value | undefined,
  gaps: Gap[],
): Located<Mode> | undefined {
  const given = presentOptionsOf(option(source, 'permissionMode'));
  const unread = given.find((value) => stringOf(value) === undefined);
  if (unread) gaps.push(kit.unread('the permission mode', unread));
  return BY_LENIENCY.flatMap((value) =>
    given
      .filter((one) => modeNamed(stringOf(one) ?? '') === value)
      .map(({ span }) => ({ value, span })),
  )[0];
}

/** Remembers a callback's ruling on each tool. */
function rulings(kit: Kit, callback: Callback): (tool: string) => Ruling {
  const known = new Map<string, Ruling>();
  return (tool) => {
    const ruling = known.get(tool) ?? rulingOf(kit, callback, tool);
    known.set(tool, ruling);
    return ruling;
  };
}

/** Each matcher of `hooks.PreToolUse`, with its callbacks. */
export function hookGroups(
  options: Value | undefined,
): { matcher: Value | undefined; callbacks: Slot[] }[] {
  const hooks = option(options, 'hooks');
  const groups = option(hooks, 'PreToolUse');
  const isUnread = presentOptionsOf(hooks).some(({ kind }) => kind !== 'record');
  return itemsOf(groups ?? (isUnread ? hooks : undefined)).map((group) => ({
    matcher: option(group.value, 'matcher'),
    callbacks: option(group.value, 'hooks') ? itemsOf(option(group.value, 'hooks')) : [group],
  }));
}

/** The nearest project's settings files, unless `settingSources` leaves them out. */
function projectSettings(
  { code: { files } }: Kit,
  call: CallValue,
  options: Value | undefined,
): Settings {
  const given = option(options, 'settingSources');
  const sources = given ? itemsOf(given).map(({ value }) => stringOf(value)) : ['project'];
  const paths = foldersAround(files, posix.dirname(call.span.file))
    .map((folder) => posix.join(folder, '.claude/settings.json'))
    .filter((path) => sources.includes('project') && files.paths.includes(path));
  return readSettings(files, paths.slice(0, 1));
}

export function permissionsOf(kit: Kit, call: CallValue, options: Value | undefined): Permissions {
  const settings = projectSettings(kit, call, options);
  const gaps: Gap[] = [];
  const allow = siftGrants(rulesIn(kit, optionSlot(options, 'allowedTools'), gaps));
  const deny = siftDefences(rulesIn(kit, optionSlot(options, 'disallowedTools'), gaps), 'deny');
  const mode = modeIn(kit, options, gaps) ?? settings.mode;
  const hidden = options && hiddenOptions(options);
  if (hidden) gaps.push(kit.unread('part of the options', hidden.value, hidden.span));
  const extra = option(options, 'settings');
  if (extra) gaps.push(kit.gap(extra.span, 'the rules in the settings option are not read'));
  kit.model.gaps.push(...allow.gaps);
  kit.model.traps.push(...deny.traps);

  const slot = option(options, 'canUseTool') && optionSlot(options, 'canUseTool');
  const permission = slot && rulings(kit, { kind: 'permission', slot });
  const prompt = (tool: string): readonly Gate[] => {
    if (permission && gaps.length === 0) return permission(tool).gates;
    const isAskedElsewhere = option(options, 'permissionPromptToolName') !== undefined;
    // With nobody to ask, the call is refused.
    if (mode && gaps.length === 0 && !isAskedElsewhere) return [refusal(mode.span)];
    const { span, reason } =
      gaps[0] ??
      kit.gap(call.span, 'settings outside the code decide the calls that no rule allows');
    return [{ kind: 'unread', reason, span, claimed: false }];
  };
  const hooks = hookGroups(options).flatMap(({ matcher, callbacks }) =>
    callbacks.map((callback): Hook => {
      const ruling = rulings(kit, { kind: 'hook', slot: callback, prompt });
      return {
        matcher: stringOf(matcher) ?? '',
        gates: (tool) => ruling(tool).gates,
        approves: (tool) => (ruling(tool).approves ? callback.span : undefined),
      };
    }),
  );
  return {
    allow: [...allow.rules, ...settings.allow],
    ask: settings.ask,
    deny: [...deny.rules, ...settings.deny],
    mode,
    hooks: [...hooks, ...settings.hooks],
    sandbox: sandboxIn(option(options, 'sandbox')) ?? settings.sandbox,
    prompt,
    promptSpan: slot?.span,
  };
}

function hiddenOptions(options: Value): Slot | undefined {
  const isWhole = presentOptionsOf(options).every(
    (one) => one.kind === 'record' || (one.kind === 'call' && one.construct),
  );
  return isWhole ? unreadOptions(options) : { value: options, span: options.span };
}

function sandboxIn(sandbox: Value | undefined): Permissions['sandbox'] {
  if (!sandbox || booleanOf(option(sandbox, 'enabled')) !== true) return undefined;
  const isStrict = booleanOf(option(sandbox, 'allowUnsandboxedCommands')) === false;
  return { value: isStrict ? 'strict' : 'escapable', span: sandbox.span };
}
