#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const cli = new URL('../dist/cli.js', import.meta.url);

if (existsSync(cli)) {
  const { main } = await import(cli.href);
  await main(process.argv.slice(2));
} else {
  const home = fileURLToPath(new URL('..', import.meta.url));
  console.error(
    `error: Antecede is not built: ${home} has no dist/cli.js.\n` +
      'In a clone, run `npm ci`. Installing from git with --ignore-scripts skips the build:\n' +
      'run `npm ci && npm pack` in a clone, and install that tarball instead.',
  );
  process.exitCode = 2;
}
