#!/bin/sh
# Runs Antecede from a bare clone, as the GitHub Action and pre-commit have, and builds it the first time.
# pre-commit's own Node.js support installs with `npm install -g`, which cannot build a git package.
set -eu
home=$(cd "$(dirname "$0")/.." && pwd)

if [ ! -f "$home/dist/cli.cjs" ]; then
  (
    cd "$home"
    npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error
    node scripts/build.js
  ) >&2
fi
exec node "$home/bin/antecede.js" "$@"
