import type { Span } from '../../../model/span.js';
import type { Trap } from '../../../model/trap.js';
import { isShell } from './builtins.js';
import { ANY_ARGUMENTS, type Risk } from './command-effect.js';
import { DOWNLOADERS, INTERPRETERS } from './commands.js';
import type { Permissions } from './permissions.js';
import { commandPattern, matchesCommand, type Rule } from './rule.js';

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

/** How the opening does what the deny or ask rule is there to stop, if it can. */
function wayRound(opening: Opening, stop: Rule, permissions: Permissions): string | undefined {
  const { rule, risk } = opening;
  if (!rule || risk?.group.effect === 'exec') {
    const code = risk?.group === INTERPRETERS ? `code given to ${risk.command}` : 'a script';
    if (isShell(stop.tool)) return `${code} can run the same command`;
    // The sandbox holds every process to the file and network rules.
    if (permissions.sandbox) return undefined;
    if (isAboutFiles(stop)) return `${code} can open the same files`;
    return stop.tool === 'WebFetch' ? `${code} can fetch the same address` : undefined;
  }
  if (risk?.group === DOWNLOADERS && isAboutDownloads(stop) && !permissions.sandbox) {
    return `${risk.command} can fetch the same address`;
  }
  const command = stop.tool === rule.tool ? reordered(stop) : undefined;
  if (command === undefined || !matchesCommand(rule, command)) return undefined;
  const stops = [...permissions.deny, ...permissions.ask];
  if (stops.some((other) => other.tool === rule.tool && matchesCommand(other, command))) return;
  return `\`${command}\` does not match it`;
}

/** One trap for the opening, however many rules it gets round. */
export function bypassBy(opening: Opening, permissions: Permissions): Trap | undefined {
  const defeated = (['deny', 'ask'] as const).flatMap((kind) =>
    permissions[kind].flatMap((stop) => {
      const way = wayRound(opening, stop, permissions);
      return way === undefined ? [] : [{ kind, stop, way }];
    }),
  );
  const [first] = defeated;
  if (!first) return undefined;
  const others = defeated.length > 1 ? ` and ${String(defeated.length - 1)} more` : '';
  return {
    kind: 'bypassed',
    span: opening.span,
    cause: `${opening.cause} gets round the ${first.kind} rule ${first.stop.text}${others}: with no prompt, ${first.way}`,
    remedy: `remove ${opening.cause}, and allow only the exact commands that are needed`,
    subject: { tool: opening.name },
    related: defeated.slice(0, MAX_RELATED).map(({ kind, stop }) => ({
      span: stop.span,
      message: kind === 'deny' ? 'denied here' : 'meant to ask first',
    })),
  };
}
