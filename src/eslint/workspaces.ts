import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Rule } from 'eslint';
import { isJsonObject } from '../model/json.js';
import { POLICY_FILES } from '../policy/read.js';
import { repositoryRootOf } from '../source/disk.js';
import { Workspace } from './workspace.js';

const workspaces = new Map<string, Workspace>();

/** The workspace of the file being linted: the folder in the settings, the nearest with a policy, or the working directory. */
export function workspaceOf({ settings, cwd, filename }: Rule.RuleContext): Workspace {
  const setting = (name: 'root' | 'config'): string | undefined => {
    const value = isJsonObject(settings.antecede) ? settings.antecede[name] : undefined;
    return typeof value === 'string' ? resolve(cwd, value) : undefined;
  };
  const config = setting('config');
  const root = setting('root') ?? (config ? cwd : nearestRoot(resolve(cwd, filename), cwd));
  const key = JSON.stringify([root, config]);
  const workspace = workspaces.get(key) ?? new Workspace(root, config);
  workspaces.set(key, workspace);
  return workspace;
}

function nearestRoot(file: string, cwd: string): string {
  const top = repositoryRootOf(cwd) ?? cwd;
  for (let folder = dirname(file); ; folder = dirname(folder)) {
    if (POLICY_FILES.some((name) => existsSync(join(folder, name)))) return folder;
    if (folder === top || folder === dirname(folder)) return cwd;
  }
}
