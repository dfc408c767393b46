import type { Span } from '../../../model/span.js';
import type { Trap } from '../../../model/trap.js';
import { matchesWildcards } from '../../../source/wildcards.js';
import { isShell } from './builtins.js';
import { ANY_ARGUMENTS, type Risk } from './command-effect.js';
import { DOWNLOADERS, INTERPRETERS, TASK_RUNNERS } from '../../../libraries/commands.js';
import type { Permissions } from './permissions.js';
import { commandPattern, coversWholly, matchesCommand, type Rule } from './rule.js';

/** Shell commands that run with no prompt and no hook. */
export interface Opening {
  /** The name of its binding. */
  readonly name: string;
  /** The rule or mode that opens it, as the user wrote it. */
  readonly cause: string;
  readonly span: Span;
  /** Absent when the whole shell is open. */
  readonly rule?: Rule;
  readonly risk?: Risk;
}

const MAX_RELATED = 5;

function isAboutFiles(stop: Rule): boolean {
  return ['Read', 'Edit', 'Write'].includes(stop.tool);
}

function isAboutDownloads(stop: Rule): boolean {
  if (stop.tool === 'WebFetch') return true;
  const anyUse = DOWNLOADERS.commands.map((command) => `${command} ${ANY_ARGUMENTS}`);
  return isShell(stop.tool) && anyUse.some((command) => matchesCommand(stop, command));
}

/** A stop such as `git push --force *` holds only while the option comes first. */
function reordered(stop: Rule): string | undefined {
  const words = commandPattern(stop.specifier ?? '').split(' ');
  const option = words.findIndex((word) => word.startsWith('-'));
  const command = words.slice(0, option);
  const rest = words.slice(option).filter((word) => word !== '*');
  if (option < 1 || command.some((word) => word.includes('*'))) return undefined;
  if (!rest.every((word) => word.startsWith('-'))) return undefined;
  return [...command, ANY_ARGUMENTS, ...rest].join(' ').replaceAll('*', '');
}

/** Whether the model can change a file with no prompt. */
function editsFreely(file: string, { allow, ask, deny, mode }: Permissions): boolean {
  const editors = ['Edit', 'Write'];
  const covers = (rule: Rule): boolean => editors.some((tool) => coversWholly(rule, tool));
  const protects = (stop: Rule): boolean =>
    covers(stop) || (stop.tool === 'Edit' && matchesWildcards(baseOf(stop), file));
  return (mode?.value === 'acceptEdits' || allow.some(covers)) && ![...deny, ...ask].some(protects);
}

function baseOf({ specifier = '' }: Rule): string {
  return specifier.replace(/^(?:\.?\/|\*\*\/)+/, '');
}

/** What the opening runs, if that is code of the model's own. */
function codeRunBy({ rule, risk }: Opening, permissions: Permissions): string | undefined {
  if (risk?.group === INTERPRETERS) return `code given to ${risk.command}`;
  if (!rule || risk?.group.effect === 'exec') return 'a script';
  const stops = [...permissions.deny, ...permissions.ask].filter(({ tool }) => tool === rule.tool);
  const runner = TASK_RUNNERS.find(([command, file]) => {
    const matches = (one: Rule): boolean => matchesCommand(one, `${command} ${ANY_ARGUMENTS}`);
    return matches(rule) && !stops.some(matches) && editsFreely(file, permissions);
  });
  return runner && `a task that the model writes into ${runner[1]}`;
}

function wayByCode(code: string, stop: Rule, { sandbox }: Permissions): string | undefined {
  if (isShell(stop.tool)) return `${code} can run the same command`;
  // The sandbox holds every process to the file and network rules.
  if (sandbox) return undefined;
  if (isAboutFiles(stop)) return `${code} can open the same files`;
  return stop.tool === 'WebFetch' ? `${code} can fetch the same address` : undefined;
}

/** How a plain command does what the deny or ask rule is there to stop, if it can. */
function wayRound(opening: Opening, stop: Rule, permissions: Permissions): string | undefined {
  const { rule, risk } = opening;
  if (!rule) return undefined;
  if (risk?.group === DOWNLOADERS && isAboutDownloads(stop) && !permissions.sandbox) {
    return `${risk.command} can fetch the same address`;
  }
  const command = stop.tool === rule.tool ? reordered(stop) : undefined;
  if (command === undefined || !matchesCommand(rule, command)) return undefined;
  const stops = [...permissions.deny, ...permissions.ask];
  if (stops.some((other) => other.tool === rule.tool && matchesCommand(other, command))) return;
  return `\`${command}\` does not match it`;
}

/** An opening, and the deny and ask rules that it gets round. */
export interface Bypass {
  readonly opening: Opening;
  readonly defeated: readonly [Defeat, ...Defeat[]];
}

interface Defeat {
  readonly kind: 'deny' | 'ask';
  readonly stop: Rule;
  readonly way: string;
}

export function bypassBy(opening: Opening, permissions: Permissions): Bypass | undefined {
  const code = codeRunBy(opening, permissions);
  const [first, ...others] = (['deny', 'ask'] as const).flatMap((kind) =>
    permissions[kind].flatMap((stop) => {
      const way = code ? wayByCode(code, stop, permissions) : wayRound(opening, stop, permissions);
      return way === undefined ? [] : [{ kind, stop, way }];
    }),
  );
  return first && { opening, defeated: [first, ...others] };
}

/** One trap for all that gets round one list of rules, since it holds only when every opening is closed. */
export function trapFor(bypasses: readonly [Bypass, ...Bypass[]]): Trap {
  const breadth = ({ opening: { rule, risk }, defeated }: Bypass): number =>
    2 * defeated.length + (!rule || risk?.group.effect === 'exec' ? 1 : 0);
  const widest = bypasses.reduce((a, b) => (breadth(b) > breadth(a) ? b : a));
  const { opening, defeated } = widest;
  const [first] = defeated;
  const rest = bypasses.filter((bypass) => bypass !== widest);
  const stops = defeated.length > 1 ? ` and ${String(defeated.length - 1)} more` : '';
  const others = rest.length > 1 ? `the ${String(rest.length)} others` : 'the other';
  return {
    kind: 'bypassed',
    span: opening.span,
    cause: `${opening.cause} gets round the ${first.kind} rule ${first.stop.text}${stops}: with no prompt, ${first.way}`,
    remedy: `remove ${opening.cause}${rest.length > 0 ? ` and ${others} shown` : ''}, and allow only the exact commands that are needed`,
    subject: { tool: opening.name },
    related: [
      ...defeated.slice(0, MAX_RELATED).map(({ kind, stop }) => ({
        span: stop.span,
        message: kind === 'deny' ? 'denied here' : 'meant to ask first',
      })),
      ...rest.map(({ opening: { span, cause }, defeated: [{ stop, way }] }) => ({
        span,
        message: `${cause} gets round ${stop.text} too: ${way}`,
      })),
    ],
    alsoAt: rest.map((bypass) => bypass.opening.span),
  };
}
