import { checkModel } from '../../src/pipeline/check.js';
import { loadProject } from '../../src/pipeline/model.js';
import { projectOf } from '../../src/pipeline/project.js';
import { filesInMemory } from '../../src/source/memory.js';

/** A miniature project: each file's path and content. */
export type Contents = Record<string, string | Uint8Array>;

/** The internal model, after the policy and inference. */
export async function loadModel(contents: Contents) {
  return loadProject(projectOf(filesInMemory(contents)));
}

/** The JSON report. Unlike the CLI, it accepts a project in which nothing is found. */
export async function check(contents: Contents, options: { pedantic?: boolean } = {}) {
  const project = projectOf(filesInMemory(contents));
  return checkModel(await loadProject(project), project, options);
}
