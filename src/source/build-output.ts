import { posix } from 'node:path';
import type { Storage } from './storage.js';

const IN_OUTPUT_FOLDER = /^(|.*?\/)(?:dist|build|out|coverage)\/(.*)$/;
const SCRIPT = /\.[cm]?js$/;
const COMPILER_MARK =
  /^\/\/# sourceMappingURL=|^Object\.defineProperty\(exports, "__esModule"|^var __(?:defProp|create|awaiter) =|__webpack_require__/m;
const MINIFIED_LINE = 500;

/** Whether a file lies in a folder such as `dist` or `build`, and something shows that a tool wrote it. */
export function isBuildOutput(storage: Storage, path: string, isIgnored: boolean): boolean {
  const [, home, inner] = IN_OUTPUT_FOLDER.exec(path) ?? [];
  if (home === undefined || inner === undefined) return false;
  const has = (name: string): boolean => storage.has(home + name);
  // Where setuptools copies a package to.
  if (path.startsWith(`${home}build/lib/`) && (has('setup.py') || has('pyproject.toml')))
    return true;
  const origins = [inner, inner.replace(/^(?:lib|esm|cjs)\//, '')].flatMap((name) => [
    name,
    `src/${name}`,
  ]);
  const { text } = storage.read(path);
  if (text !== undefined && origins.some((name) => storage.read(home + name).text === text))
    return true;
  if (!SCRIPT.test(path)) return false;
  const isCompiledFrom = (name: string): boolean =>
    ['.ts', '.tsx', '.mts', '.jsx'].some((extension) => has(name.replace(SCRIPT, extension)));
  if (has('package.json') && (isIgnored || origins.some(isCompiledFrom))) return true;
  const { dir, name, base } = posix.parse(path);
  if ([`${base}.map`, `${name}.d.ts`].some((beside) => storage.has(`${dir}/${beside}`)))
    return true;
  return text !== undefined && (COMPILER_MARK.test(text) || isMinified(text));
}

/** By its average line, since a prompt makes one long line in any source. */
function isMinified(text: string): boolean {
  return text.length / text.split('\n').length > MINIFIED_LINE;
}
