import type { Guard } from '../../model/directive.js';
import { toolsOf, type Setting } from './actions.js';
import { forbids } from './force.js';
import { NUMBER, numberOf } from './quantities.js';
import { acts } from './roles.js';

const TIMES = new RegExp(
  `\\b(?:(at most|no more than|up to|a maximum of|only|exactly) |(more than) )?(?:(once)(?= per\\b| for\\b| by\\b| in\\b|$|[,;)]| and\\b)|(twice)|(${NUMBER}) times?)\\b`,
  'i',
);
const THINGS = new RegExp(
  `\\b(?:(at most|no more than|only|a maximum of)|(more than)) (?:(\\w+) )?(${NUMBER}|a single) ((?:\\w+ ){1,2}?)(?:\\w+ ){0,2}?(?=per\\b|for (?:each|the same)\\b)`,
  'i',
);
const PER = /\b(?:per|for (?:each|an?|the same|any)|the same|each) (?:\w+ (?=\w+,))?(\w+)/i;
/** Limits on a turn or a stretch of time, which a count over the whole run does not express. */
const WINDOW =
  /\b(?:at (?:a|the same) time|in a row|(?:per|each|every|an?|single) (?:turn|message|response|reply|step|second|minute|hour|day|week|month|year))\b/i;
const BAN =
  /^(?:you )?(?:(?:must|should|may|do) )?(?:never|not)(?: ever)? (?:call|use|invoke|run) (?:the )?\S+(?: (?:tool|function))?(?: under any circumstances| for any reason)?$/i;

/** "Only once per order", "never twice", and a tool that is not to be called at all. */
export function countIn(wording: string, setting: Setting): Guard | undefined {
  if (WINDOW.test(wording)) return undefined;
  const reading = BAN.test(wording)
    ? { action: wording, atMost: 0 }
    : (timesIn(wording) ?? thingsIn(wording));
  if (reading === undefined || /\b(?:retr(?:y|ies)|ask|attempt|try)\b/i.test(reading.action))
    return undefined;
  const { action, atMost } = reading;
  const tools = (atMost === 0 ? setting.box.named(action) : toolsOf(action, setting)).filter(acts);
  const per = PER.exec(wording)?.[1]?.toLowerCase();
  return tools.length > 0 ? { kind: 'count', atMost, per, tools } : undefined;
}

interface Reading {
  readonly action: string;
  readonly atMost: number;
}

function timesIn(wording: string): Reading | undefined {
  const match = TIMES.exec(wording);
  if (!match) return undefined;
  const [, limit, excess, once, twice, written] = match;
  const action =
    wording
      .slice(0, match.index)
      .split(/[,;:] /)
      .at(-1) ?? '';
  const count = once ? 1 : twice ? 2 : numberOf(written ?? '');
  if (!Number.isInteger(count)) return undefined;
  if (forbids(action)) {
    if (excess) return { action, atMost: count };
    return count > 1 ? { action, atMost: count - 1 } : undefined;
  }
  return limit !== undefined || /\bonly\b/i.test(action) ? { action, atMost: count } : undefined;
}

function thingsIn(wording: string): Reading | undefined {
  const match = THINGS.exec(wording);
  if (!match) return undefined;
  const [, , excess, verb = '', written = '', things = ''] = match;
  const before = wording.slice(0, match.index);
  const atMost = /single/i.test(written) ? 1 : numberOf(written);
  if ((excess !== undefined) !== forbids(before) || !Number.isInteger(atMost)) return undefined;
  return { action: `${before} ${verb} ${things}`, atMost };
}
