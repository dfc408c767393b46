import { posix } from 'node:path';
import type { Files } from '../../../source/files.js';
import { SETTINGS_FILES } from '../../shared/claude-permissions/settings.js';

/** The files that configure Claude Code for one folder. */
export interface Project {
  readonly folder: string;
  readonly settings: string[];
  readonly servers: string[];
  readonly agents: string[];
  readonly skills: string[];
}

type Part = Exclude<keyof Project, 'folder'>;

function partAt(inner: string): Part | undefined {
  if (SETTINGS_FILES.includes(inner)) return 'settings';
  if (/^agents\/.*\.md$/i.test(inner)) return 'agents';
  return /^(commands\/.*\.md|skills\/.*\/SKILL\.md)$/i.test(inner) ? 'skills' : undefined;
}

function place(path: string, root: string): { folder: string; part?: Part } | undefined {
  if (posix.basename(path) === '.mcp.json') return { folder: posix.dirname(path), part: 'servers' };
  const [, folder, inner] = /^(|.*\/)\.claude\/(.*)$/.exec(path) ?? [];
  if (inner !== undefined)
    return { folder: posix.dirname(`${folder ?? ''}_`), part: partAt(inner) };
  // The analysed folder may be `.claude` itself, or lie inside it.
  const outer = /(?:^|\/)\.claude(\/.*)?$/.exec(root.replaceAll('\\', '/'));
  if (!outer) return undefined;
  const within = posix.join('.', outer[1] ?? '', path);
  const depth = (outer[1] ?? '').split('/').length;
  return { folder: posix.join(...Array<string>(depth).fill('..')), part: partAt(within) };
}

export function findProjects(files: Files): Project[] {
  const projects = new Map<string, Project>();
  for (const path of files.paths) {
    const { folder = '.', part } = place(path, files.root) ?? {};
    if (part === undefined) continue;
    const project = projects.get(folder) ?? {
      folder,
      settings: [],
      servers: [],
      agents: [],
      skills: [],
    };
    projects.set(folder, project);
    project[part].push(path);
  }
  return [...projects.values()];
}
