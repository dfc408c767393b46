import { InputError } from '../model/input-error.js';
import type { Files } from '../source/files.js';
import { parseJson } from '../source/json.js';
import { dataSyntaxOf } from '../source/read-data.js';
import { NO_SUCH_FILE } from '../source/storage.js';
import { parseYaml } from '../source/yaml.js';
import type { PolicyDocument } from './document.generated.js';
import { parsePolicy } from './parse/document.js';
import type { Policy } from './policy.js';

export const POLICY_FILES = ['antecede.yaml', 'antecede.yml', 'antecede.json'];
const IN_CAPITALS = POLICY_FILES.map((name) => name.replace(/\w+$/, (end) => end.toUpperCase()));

function findPolicyFile(files: Files): string | undefined {
  // One that is there and cannot be read must not pass for none.
  const isThere = (name: string): boolean => files.read(name).problem !== NO_SUCH_FILE.problem;
  const found = POLICY_FILES.filter(isThere);
  if (found.length < 2) return found[0] ?? IN_CAPITALS.find(isThere);
  const message = `There is more than one policy: ${found.join(' and ')}. Keep one, or choose with --config.`;
  throw new InputError({ message });
}

/** Reads the policy at `path`, or else the one in the analysed folder, if there is one. Throws `InputError`. */
export function readPolicy(files: Files, path = findPolicyFile(files)): Policy | undefined {
  if (path === undefined) return undefined;
  const { text, problem } = files.read(path);
  if (text === undefined)
    throw new InputError({ message: `Cannot read ${path || 'the policy'}: ${problem}.` });
  return policyFromText(text, path);
}

/** Throws `InputError`, with spans into `text`. */
export function policyFromText(text: string, file = 'antecede.yaml'): Policy {
  const isJson = dataSyntaxOf(file) === 'json';
  const data = isJson ? parseJson(file, text) : parseYaml(file, text, { holdsExpressions: true });
  return parsePolicy(file, data);
}

export function policyFromObject(document: PolicyDocument): Policy {
  return policyFromText(JSON.stringify(document), 'antecede.json');
}
