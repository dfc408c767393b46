import { posix } from 'node:path';
import { createAgent, type Agent } from '../../../model/agent.js';
import { startOfFile } from '../../../model/span.js';
import { siftGrants } from '../../shared/claude-permissions/ignored-rules.js';
import { withNamedTools } from '../../shared/claude-permissions/offers.js';
import { deniedBy } from '../../shared/claude-permissions/rule.js';
import { bindTools } from '../../shared/claude-permissions/toolbox.js';
import { promptOf, rulesOf, stringOf, type Definition } from './definition.js';
import { permissionsIn, REMEDIES, type Session } from './session.js';

/** The main conversation while a skill or command runs. It is an `entry` when only a person can start it. */
export function readSkill(definition: Definition, session: Session): Agent {
  const { model, main } = session;
  const { path } = definition;
  const manual = definition.field('disable-model-invocation')?.data?.scalar;
  const onRequest = manual === true || manual === 'true';
  const grants = siftGrants(rulesOf(definition, 'allowed-tools') ?? []);
  model.gaps.push(...grants.gaps);
  const inherited = permissionsIn(definition, 'disallowed-tools', session);
  const allow = [...inherited.allow, ...grants.rules.map((rule) => ({ ...rule, onRequest }))];
  const isSkill = posix.basename(path) === 'SKILL.md';
  const named = isSkill ? stringOf(definition, 'name') : undefined;
  const fileName = posix.basename(
    isSkill ? posix.join(session.files.root, path, '..') : path,
    '.md',
  );
  const tools = bindTools(model, withNamedTools(session.offers, grants.rules), {
    ...inherited,
    allow,
  });
  return createAgent({
    name: `/${named?.value ?? fileName}`,
    span: named?.span ?? startOfFile(path),
    prompts: [promptOf(definition.body)],
    tools,
    delegates: tools.some(({ name }) => name === 'Agent' || name === 'Task') ? main.delegates : [],
    gaps: { ...main.gaps },
    denied: deniedBy(inherited.deny),
    entry: onRequest,
    remedies: REMEDIES,
  });
}
