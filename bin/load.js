// Loads the built command line, from its compiled form if the build left one for this Node.
const { existsSync, readFileSync, renameSync, writeFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { join } = require('node:path');
const { pathToFileURL } = require('node:url');
const { Script } = require('node:vm');

const filename = join(__dirname, '../dist/cli.cjs');
const compiled = `${filename}.${process.platform}-${process.arch}-${process.version}.cache`;

const source = readFileSync(filename);

// V8 compares only the source's length, and would run old code after an edit that keeps it.
// So the file ends with the source that it was compiled from.
function readCompiled() {
  if (!existsSync(compiled)) return undefined;
  const saved = readFileSync(compiled);
  const isCurrent = saved.subarray(-source.length).equals(source);
  return isCurrent ? saved.subarray(0, -source.length) : undefined;
}

const script = new Script(source.toString(), { filename, cachedData: readCompiled() });
const cli = {};
script.runInThisContext()(cli, createRequire(filename), pathToFileURL(filename).href);

function saveCompiled() {
  writeFileSync(`${compiled}.part`, Buffer.concat([script.createCachedData(), source]));
  renameSync(`${compiled}.part`, compiled);
}

module.exports = { main: cli.exports.main, saveCompiled };
