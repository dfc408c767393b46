import { loadModel } from '../../src/loaders/index.js';
import { InputError } from '../../src/model/input-error.js';
import { readPolicy } from '../../src/policy/read.js';
import { filesInMemory } from '../../src/source/memory.js';

/** The model as the format loaders and the policy leave it. `found` stands in for a framework's loader. */
export function load(contents, found = undefined) {
  const files = filesInMemory(contents);
  const policy = readPolicy(files);
  const more = found ? [{ name: 'a framework', load: (_, model) => found(model) }] : [];
  return loadModel(files.select(policy ?? {}), policy, more);
}

/** What is wrong with a project's configuration, each as `line:column message`. */
export function problemsOf(contents, found = undefined) {
  try {
    load(contents, found);
    return [];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return error.problems.map(({ span, message }) => {
      const place = span && filesInMemory(contents).locate(span);
      return place ? `${place.line}:${place.column} ${message}` : message;
    });
  }
}
