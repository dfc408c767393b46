// Loads the built command line, from its compiled form if the build left one for this Node.
const { existsSync, readFileSync, renameSync, writeFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { join } = require('node:path');
const { pathToFileURL } = require('node:url');
const { Script } = require('node:vm');

const filename = join(__dirname, '../dist/cli.cjs');
const compiled = `${filename}.${process.platform}-${process.arch}-${process.version}.cache`;

const cachedData = existsSync(compiled) ? readFileSync(compiled) : undefined;
const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });
const cli = {};
script.runInThisContext()(cli, createRequire(filename), pathToFileURL(filename).href);

function saveCompiled() {
  writeFileSync(`${compiled}.part`, script.createCachedData());
  renameSync(`${compiled}.part`, compiled);
}

module.exports = { main: cli.exports.main, saveCompiled };
