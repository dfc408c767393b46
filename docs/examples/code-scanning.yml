# Copy this to .github/workflows/, and replace OWNER and REF with where you keep Antecede.
name: Antecede

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      actions: read # needed in a private repository
      security-events: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: OWNER/antecede@REF
        with:
          format: sarif
          output: antecede.sarif
      # Findings fail the step above, and are uploaded all the same.
      - if: ${{ !cancelled() && hashFiles('antecede.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: antecede.sarif
          category: antecede
