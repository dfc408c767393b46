import { posix } from 'node:path';
import type { Gate } from '../../../model/contract.js';
import type { Gap } from '../../../model/span.js';
import type { Data } from '../../../source/data.js';
import type { Files } from '../../../source/files.js';
import type { Hook } from './permissions.js';
import { parseRule } from './rule.js';

const PROJECT_FOLDER = /\$\{?CLAUDE_PROJECT_DIR\}?/;
const ANSWERS_ASK = /["']ask\\?["']/;

/** The hooks of a settings file or of front matter that can stop a call: those that run before it and are waited for. */
export function readHooks(
  data: Data | undefined,
  files: Files,
  project: string,
): { hooks: Hook[]; gaps: Gap[] } {
  const hooks: Hook[] = [];
  const gaps: Gap[] = [];
  for (const group of data?.get('PreToolUse')?.items ?? []) {
    for (const handler of group.get('hooks')?.items ?? []) {
      if (handler.get('async')?.boolean === true) continue;
      const gate = gateOf(handler, files, project);
      if (gate.kind === 'unread') gaps.push({ span: gate.span, reason: gate.reason });
      const [only] = handler.get('if')?.strings().map(parseRule) ?? [];
      hooks.push({ matcher: group.get('matcher')?.string ?? '', only, gates: () => [gate] });
    }
  }
  return { hooks, gaps };
}

// A script is not interpreted. One that can answer "ask" may be an approval; any other can at most refuse.
function gateOf(handler: Data, files: Files, project: string): Gate {
  const command = handler.get('command');
  const place = { span: (command ?? handler).span, claimed: false };
  const texts = [command?.string ?? '', ...scriptsOf(command?.string ?? '', files, project)];
  return texts.some((text) => text.includes('permissionDecision') && ANSWERS_ASK.test(text))
    ? { kind: 'unread', reason: 'a PreToolUse hook decides which calls to ask about', ...place }
    : { kind: 'other', description: 'each call in a PreToolUse hook', ...place };
}

export function scriptsOf(command: string, files: Files, project: string): string[] {
  return command
    .replace(/["']/g, '')
    .split(/\s+/)
    .filter((word) => /[./]/.test(word))
    .map((word) => posix.join(project, word.replace(PROJECT_FOLDER, '.')))
    .filter((path) => files.has(path))
    .map((path) => files.read(path).text ?? '');
}
