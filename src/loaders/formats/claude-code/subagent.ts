import { createAgent, type Agent } from '../../../model/agent.js';
import type { Gap } from '../../../model/span.js';
import type { Trap } from '../../../model/trap.js';
import { narrowOffers } from '../../shared/claude-permissions/offers.js';
import { inheritMode } from '../../shared/claude-permissions/permissions.js';
import {
  coversWholly,
  deniedBy,
  serverOf,
  type Rule,
} from '../../shared/claude-permissions/rule.js';
import { readMode } from '../../shared/claude-permissions/settings.js';
import { bindTools } from '../../shared/claude-permissions/toolbox.js';
import { promptOf, rulesOf, stringOf, type Definition } from './definition.js';
import { permissionsIn, REMEDIES, serverGaps, type Session } from './session.js';

interface Subagent {
  readonly agent: Agent;
  /** The entries of its `tools` that let it start other sub-agents. */
  readonly spawns: readonly Rule[];
}

/** Spellings that belong to skills or to the command line, and the key that a sub-agent needs instead. */
const MISTAKEN_KEYS = [
  ['allowedTools', 'tools'],
  ['allowed-tools', 'tools'],
  ['disallowed-tools', 'disallowedTools'],
] as const;

/** A file with no `name` is not a sub-agent. */
export function readSubagent(definition: Definition, session: Session): Subagent | undefined {
  const name = stringOf(definition, 'name');
  if (!name) return undefined;
  const listed = rulesOf(definition, 'tools');
  const inherited = permissionsIn(definition, 'disallowedTools', session);
  const ownMode = readMode(
    definition.field('permissionMode')?.data,
    session.settings.forbidsBypass,
  );
  const permissions = { ...inherited, mode: inheritMode(inherited.mode, ownMode) };
  const offers = listed ? narrowOffers(session.offers, listed) : session.offers;
  const steps = definition.field('maxTurns')?.data?.number;
  const agent = createAgent({
    name: name.value,
    span: name.span,
    prompts: [promptOf(definition.body)],
    tools: bindTools(session.model, offers, permissions),
    denied: deniedBy(permissions.deny),
    limit: steps === undefined ? { kind: 'unknown' } : { kind: 'set', steps },
    remedies: REMEDIES,
  });
  agent.gaps.tools = hiddenTools(definition, listed, session);
  session.model.traps.push(...mistakenKeys(definition, agent));
  return { agent, spawns: listed?.filter((rule) => rule.tool === 'Agent') ?? [] };
}

function hiddenTools(definition: Definition, listed: Rule[] | undefined, session: Session): Gap[] {
  const declared = definition.field('mcpServers')?.data;
  const own = [declared, ...(declared?.items ?? [])].flatMap(serverGaps).map(([, gap]) => gap);
  session.model.gaps.push(...own);
  const inherited = [...session.servers]
    .filter(
      ([server]) =>
        !listed || listed.some(({ tool }) => [server, '*'].includes(serverOf(tool) ?? tool)),
    )
    .map(([, gap]) => gap);
  return [...inherited, ...own];
}

/** Reported only where the ignored list would have taken away a tool that changes something. */
function mistakenKeys(definition: Definition, agent: Agent): Trap[] {
  const held = ['Bash', 'Edit', 'Write'].filter((tool) =>
    agent.tools.some(({ name }) => name === tool),
  );
  return MISTAKEN_KEYS.flatMap(([key, meant]): Trap[] => {
    const field = definition.field(key);
    const rules = rulesOf(definition, key);
    if (!field || !rules || definition.field(meant)) return [];
    const isListed = (tool: string): boolean =>
      rules.some((rule) => coversWholly({ ...rule, specifier: undefined }, tool));
    const kept = held.filter((tool) => isListed(tool) === (meant === 'disallowedTools'));
    if (kept.length === 0) return [];
    return [
      {
        kind: 'ineffective',
        span: field.keySpan,
        cause: `a sub-agent has no key ${key}, so ${agent.name} still holds ${kept.join(', ')}`,
        remedy: `rename the key to ${meant}`,
        subject: { agent: agent.name, name: key },
        edit: { span: field.keySpan, text: meant, description: `Rename to ${meant}` },
      },
    ];
  });
}
