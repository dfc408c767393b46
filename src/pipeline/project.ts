import { resolve } from 'node:path';
import type { Policy } from '../policy/policy.js';
import { readPolicy } from '../policy/read.js';
import { filesOnDisk, type DiskOptions } from '../source/disk.js';
import { pathWithin } from '../source/paths.js';
import type { ProjectFiles } from '../source/project-files.js';
import { locatingErrors } from './located-error.js';
import { checkRuleNames } from './rules.js';

/** The files to analyse, and the policy if there is one. */
export interface Project {
  readonly files: ProjectFiles;
  readonly policy?: Policy;
}

/** `path` and `options.config` are relative to the working directory. */
export function openProject(path: string, options: DiskOptions = {}): Project {
  const files = filesOnDisk(path, options);
  const { config } = options;
  return projectOf(files, config && pathWithin(files.root, resolve(config)));
}

/** `config` is relative to the analysed folder. */
export function projectOf(files: ProjectFiles, config?: string): Project {
  return locatingErrors(files, () => {
    const policy = readPolicy(files, config);
    if (!policy) return { files };
    checkRuleNames(policy);
    return { files: files.select(policy), policy };
  });
}
