import { existsSync, lstatSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Command } from 'commander';
import { InputError } from '../../model/input-error.js';
import { loadProject } from '../../pipeline/model.js';
import { openProject } from '../../pipeline/project.js';
import { POLICY_FILES } from '../../policy/read.js';
import { inform, withProgress } from '../terminal.js';
import { writeAtomically } from '../user-files.js';

export function registerInit(program: Command): void {
  program
    .command('init')
    .description('write a commented starter antecede.yaml from what was found')
    .argument('[path]', 'the folder of the project', '.')
    .action(async (path: string) => {
      const folder = existsSync(path) && statSync(path).isFile() ? dirname(path) : path;
      if (existsSync(folder)) refuseToReplace(folder);
      const text = await withProgress(async (onProgress) => {
        onProgress('Reading files');
        const project = openProject(folder);
        const { starterPolicyFor } = await import('../../pipeline/init.js');
        return starterPolicyFor(await loadProject(project), project);
      });
      const target = join(folder, 'antecede.yaml');
      // Loading takes a while, and a policy may have appeared meanwhile.
      refuseToReplace(folder);
      writeAtomically(target, text);
      inform(`Wrote ${target}. Read it, correct what is wrong, and run "antecede check".`);
    });
}

function refuseToReplace(folder: string): void {
  const existing = POLICY_FILES.map((name) => join(folder, name)).find((path) =>
    lstatSync(path, { throwIfNoEntry: false }),
  );
  if (existing !== undefined)
    throw new InputError({
      message: `${existing} already exists. Move it away to write a new one.`,
    });
}
