/** A project that uses one version of the SDK, with a tool `wipe` that deletes files. */
export function project(source: string, { version = '7.1.5', wipe = '' } = {}) {
  return {
    'package.json': JSON.stringify({ dependencies: { ai: version } }),
    'src/support.ts': `import * as ai from 'ai';
import { generateText, tool } from 'ai';
import { rm } from 'node:fs/promises';
import { z } from 'zod';
const wipe = tool({ ${wipe} description: 'Delete a folder', inputSchema: z.object({ path: z.string() }), execute: ({ path }) => rm(path) });
${source}`,
  };
}
