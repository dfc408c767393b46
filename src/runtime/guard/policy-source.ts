import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { InputError, type Problem } from '../../model/input-error.js';
import type { PolicyDocument } from '../../policy/document.generated.js';
import { policyFromText } from '../../policy/read.js';
import { lineStartsOf, regionOf } from '../../source/lines.js';
import { readNamedFile } from '../../source/named-file.js';
import { Rulebook } from '../rulebook.js';

/** A path or file URL, YAML or JSON text, or the policy as an object. */
export type PolicySource = string | URL | PolicyDocument;

/** A policy's text has a line break, a brace or a `key: value`. A path has none of them. */
const POLICY_TEXT = /\n|^\s*\{|:\s/;

function read(source: PolicySource): { file: string; text: string } {
  if (source instanceof URL) return read(fileURLToPath(source));
  if (typeof source === 'object') return { file: 'policy.json', text: JSON.stringify(source) };
  if (typeof source !== 'string' || source.trim() === '') {
    throw new InputError({
      message: 'createGuard needs a policy: a path, YAML text or an object.',
    });
  }
  if (POLICY_TEXT.test(source)) return { file: 'policy.yaml', text: source };
  return { file: basename(source), text: readNamedFile(source) };
}

/** Throws an `InputError` that gives the line and column of each mistake. */
export function openRulebook(source: PolicySource): Rulebook {
  const { file, text } = read(source);
  try {
    return new Rulebook(policyFromText(text, file), text, true);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const starts = lineStartsOf(text);
    const located = ({ span, message }: Problem): Problem => {
      const region = span && regionOf(span, starts);
      return {
        message: region ? `${[file, region.line, region.column].join(':')}: ${message}` : message,
      };
    };
    throw new InputError(...error.problems.map(located));
  }
}
