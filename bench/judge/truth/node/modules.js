import { posix } from 'node:path';
import { compileFunction } from 'node:vm';
import { transformSync } from 'esbuild';
import { FRAMEWORKS } from './frameworks.js';
import { fetch, LIBRARIES } from './libraries.js';

const PACKAGES = { ...FRAMEWORKS, ...LIBRARIES };

const GLOBALS = {
  fetch,
  console: { warn() {}, error() {} },
  process: { env: {}, argv: ['node', 'agent', 'u1', 'c1', 'Hello'] },
  Response: { json: (body) => body },
};

const CACHE_SIZE = 500;
const compiled = new Map();

function compile(source) {
  if (!compiled.has(source)) {
    if (compiled.size >= CACHE_SIZE) compiled.clear();
    const { code } = transformSync(source, { loader: 'ts', format: 'cjs' });
    compiled.set(source, compileFunction(code, ['module', 'require', ...Object.keys(GLOBALS)]));
  }
  return compiled.get(source);
}

/** A function that loads the program's files, each once. They can import only stand-ins. */
export function loaderOf(files) {
  const modules = new Map();
  return function load(path) {
    function require(name) {
      if (name.startsWith('.'))
        return load(posix.join(posix.dirname(path), name).replace(/js$/, 'ts'));
      if (!(name in PACKAGES)) throw new ReferenceError(`${name} has no stand-in`);
      return PACKAGES[name];
    }
    if (!modules.has(path)) {
      modules.set(path, { exports: {} });
      compile(files[path])(modules.get(path), require, ...Object.values(GLOBALS));
    }
    return modules.get(path).exports;
  };
}
