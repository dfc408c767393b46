import type { Gate } from '../../../model/contract.js';
import type { Gap } from '../../../model/span.js';
import type { Data } from '../../../source/data.js';
import type { Files } from '../../../source/files.js';
import { scriptsOf } from '../../shared/claude-permissions/configured-hooks.js';
import { hookGates } from '../../shared/claude-permissions/hooks.js';
import type { Permissions } from '../../shared/claude-permissions/permissions.js';

const EVENTS = ['PreToolUse', 'PermissionRequest'];
const DECIDES = /permissionDecision|\bdecision\b/;
const ANSWERS_YES = /["'](?:allow|approve)\\?["']/;
const REASON =
  'this hook can approve a call, so that nobody is asked, and its script is not interpreted';

/** The permission prompt, in doubt for each tool whose calls one of the hooks may approve in its place. */
export function promptBehind(
  settings: readonly (Data | undefined)[],
  prompt: Permissions['prompt'],
  { files, folder, gaps }: { files: Files; folder: string; gaps: Gap[] },
): Permissions['prompt'] {
  const groups = settings.flatMap((hooks) =>
    EVENTS.flatMap((event) => hooks?.get(event)?.items ?? []),
  );
  const approving = groups.flatMap((group) =>
    (group.get('hooks')?.items ?? []).flatMap((handler) => {
      const { string: command = '', span } = handler.get('command') ?? handler;
      const approves = [command, ...scriptsOf(command, files, folder)].some(
        (text) => DECIDES.test(text) && ANSWERS_YES.test(text),
      );
      if (!approves || handler.get('async')?.boolean === true) return [];
      gaps.push({ span, reason: REASON });
      const gate: Gate = { kind: 'unread', reason: REASON, span, claimed: false };
      return { matcher: group.get('matcher')?.string ?? '', gates: () => [gate] };
    }),
  );
  if (approving.length === 0) return prompt;
  return (tool) => {
    const doubts = hookGates(approving, tool);
    return doubts.length > 0 ? doubts : prompt(tool);
  };
}
