import { check } from '../support/project.js';

/** The errors and warnings of a project. */
export async function alarms(files) {
  const { findings } = await check(files);
  return findings.filter(({ severity }) => severity !== 'note');
}

export async function rules(files) {
  return (await alarms(files)).map(({ rule }) => rule).sort();
}

/** The text that a finding points at. */
export function pointedAt(files, { file, line, column, endColumn }) {
  return files[file].split('\n')[line - 1].slice(column - 1, endColumn - 1);
}
