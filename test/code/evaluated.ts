import { prepareParsers } from '../../src/code/parse.js';
import { Code } from '../../src/code/project.js';
import { createResolver } from '../../src/code/resolve.js';
import { filesInMemory } from '../../src/source/memory.js';

/** Evaluates one file, and gives what it passes to `probe(...)`, which it need not import. */
export async function probe(path: 'a.ts' | 'a.py', text: string) {
  await prepareParsers(['python']);
  const header = path === 'a.py' ? 'from probe import probe' : 'import { probe } from "probe"';
  const files = filesInMemory({ [path]: `${header}\n${text}` });
  const triggers = { python: ['probe'], typescript: ['probe'] };
  const code = new Code(files, createResolver(files), new Set([path]), triggers);
  const [call] = code.callsOf(['probe'], 'probe');
  const textAt = ({ start, end }) => files.read(path).text.slice(start, end);
  return { code, value: call.args[0].value, textAt };
}
