- id: antecede
  name: antecede
  description: Checks that an AI agent cannot take a high-impact action before its evidence is in place.
  entry: scripts/run-from-clone.sh check
  language: script
  # A finding can span files, so the whole project is checked, whichever of them changed.
  pass_filenames: false
  always_run: true
