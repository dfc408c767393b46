import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { writeRegistries } from './registries.js';

const ENTRIES = {
  index: 'src/index.ts',
  cli: 'src/cli/main.ts',
  eslint: 'src/eslint/index.ts',
  guard: 'src/runtime/guard/index.ts',
};

// The grammar's package has a native install script, so users get only its WebAssembly file.
function copyPythonGrammar() {
  const grammar = dirname(
    createRequire(import.meta.url).resolve('tree-sitter-python/package.json'),
  );
  copyFileSync(join(grammar, 'tree-sitter-python.wasm'), 'dist/tree-sitter-python.wasm');
  copyFileSync(join(grammar, 'LICENSE'), 'dist/tree-sitter-python.LICENSE');
}

writeRegistries();
mkdirSync('dist', { recursive: true });
for (const file of readdirSync('dist')) if (file.endsWith('.js')) rmSync(join('dist', file));
await build({
  entryPoints: Object.fromEntries(Object.entries(ENTRIES).filter(([, path]) => existsSync(path))),
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  packages: 'external',
  // Node parses all of it on every start. Names are kept, so that a stack trace can be read.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  logLevel: 'warning',
});
copyPythonGrammar();
