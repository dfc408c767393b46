import type { CatalogueEntry } from '../../../model/tool.js';
import {
  DOWNLOADERS,
  FORGE_POSTS,
  FORGE_READS,
  INTERPRETERS,
  READ_ONLY_COMMANDS,
  RISKY_COMMANDS,
  RUNNERS,
  WRAPPERS,
  type CommandGroup,
} from '../../../libraries/commands.js';
import { commandPattern, matchesCommand, type Rule } from './rule.js';

/** Stands for arguments that the model picks. No rule spells it, so only a wildcard matches it. */
export const ANY_ARGUMENTS = '…';

/** The worst thing that a shell rule lets through. */
export interface Risk {
  readonly group: CommandGroup;
  /** The command's leading words, with any runner before them. */
  readonly command: string;
}

const SYSTEM_FOLDER = /^\/(?:usr\/(?:local\/)?)?s?bin\//;
/** The code that follows the option is left to the model, though its quote is spelt out. */
const OPEN_CODE = /^\S+ -(?:c|e|r|Command) \\?["'] ?\*/;
const MAX_RUNNERS = 4;

function startsWithWords(pattern: string, words: string): boolean {
  return pattern.startsWith(words) && /^(?:$|[ *])/.test(pattern.slice(words.length));
}

/** The rule's pattern, split after whatever only leads up to the program that does the work. */
function unwrap(rule: Rule): { lead: string; pattern: string } {
  const whole = commandPattern(rule.specifier ?? '*');
  let pattern = whole.replace(WRAPPERS, '').replace(SYSTEM_FOLDER, '');
  for (let depth = 0; depth < MAX_RUNNERS; depth++) {
    const runner = RUNNERS.find((words) => pattern.startsWith(`${words} `));
    const rest = runner && pattern.slice(runner.length + 1).replace(/^(?:-\S+ )+/, '');
    if (!rest || rest.startsWith('*')) break;
    pattern = rest;
  }
  return { lead: whole.slice(0, whole.length - pattern.length), pattern };
}

/** Whether a pattern that starts with a risky command, and then narrows it, is still an alarm. */
function staysRisky(group: CommandGroup, pattern: string): boolean {
  if (/ --(?:dry-run|help|version)\b/.test(pattern)) return false;
  if (group.evenIfExact) return true;
  if (group === INTERPRETERS) return OPEN_CODE.test(pattern);
  if (group.effect === 'exec' || !pattern.includes('*')) return false;
  // Options alone narrow nothing. An operand, such as a folder or an address, says what is meant.
  const [, ...words] = pattern.split(' ');
  return words.every((word) => /^(?:-|[/~]?\*$|[A-Z]+$|https?:\/\/\*$)/.test(word));
}

/** `stops` are the deny and ask rules, which win over the rule wherever both match. */
export function riskOf(rule: Rule, stops: readonly Rule[]): Risk | undefined {
  const { lead, pattern } = unwrap(rule);
  const isStopped = (command: string): boolean =>
    stops.some((stop) => matchesCommand(stop, command));
  for (const group of RISKY_COMMANDS) {
    for (const words of group.commands) {
      const command = lead + words;
      const anyUse = `${command} ${ANY_ARGUMENTS}`;
      if (matchesCommand(rule, anyUse) && !isStopped(anyUse)) return { group, command };
      if (!startsWithWords(pattern, words) || !staysRisky(group, pattern)) continue;
      if (!isStopped(lead + pattern.replaceAll('*', ANY_ARGUMENTS))) return { group, command };
    }
  }
  return undefined;
}

/** What the commands that a shell rule allows can do. */
export function commandEntry(rule: Rule, risk: Risk | undefined): CatalogueEntry {
  if (risk) {
    const { group, command } = risk;
    const entry = { effect: group.effect, reason: `\`${command}\` ${group.does}`, returns: [] };
    if (group === DOWNLOADERS) return { ...entry, destination: 'chosen' };
    return entry;
  }
  const { pattern } = unwrap(rule);
  const isOneOf = (commands: readonly string[]): boolean =>
    commands.some((words) => startsWithWords(pattern, words));
  if (isOneOf(FORGE_POSTS)) {
    const contained = "it posts to the project's own issues and pull requests";
    return { effect: 'send', reason: 'it posts on GitHub', contained, destination: 'fixed' };
  }
  if (isOneOf(FORGE_READS)) {
    return { effect: 'read', reason: 'it reads issues or pull requests', returns: ['untrusted'] };
  }
  if (isOneOf(READ_ONLY_COMMANDS)) return { effect: 'read', reason: 'it only reads', returns: [] };
  return { effect: 'write', reason: 'the rule names the command that it runs', returns: [] };
}
