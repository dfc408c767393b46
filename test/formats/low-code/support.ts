/** The text that a finding points at. */
export function pointedAt(files, { file, line, column, endColumn }) {
  return files[file].split('\n')[line - 1].slice(column - 1, endColumn - 1);
}
