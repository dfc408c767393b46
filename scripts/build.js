import { copyFileSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { buildCli } from './build-cli.js';
import { writeRegistries } from './registries.js';

const ENTRIES = {
  index: 'src/index.ts',
  eslint: 'src/eslint/index.ts',
  guard: 'src/runtime/guard/index.ts',
};

const OPTIONS = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  packages: 'external',
  // Names are kept, so that a stack trace can be read.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  logLevel: 'warning',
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
for (const file of readdirSync('dist'))
  if (/\.(c?js|cache)$/.test(file)) rmSync(join('dist', file));
await build({ ...OPTIONS, entryPoints: ENTRIES, outdir: 'dist', splitting: true, format: 'esm' });
await buildCli(OPTIONS);
copyPythonGrammar();
