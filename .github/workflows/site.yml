name: Test and deploy

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      # A fixed release, so that a new lint never stops a fork from deploying.
      - run: |
          rustup toolchain install 1.96.0 --profile default
          rustup default 1.96.0
      - uses: actions/cache@v5
        with:
          path: |
            ~/.cache/otulab
            ~/.cargo/registry
          key: tools-${{ runner.os }}-${{ hashFiles('Cargo.lock', 'scripts/lib/*tools.sh') }}
          restore-keys: tools-${{ runner.os }}-
      # This is saved only after a run that passes, so a hit says that all but the content has passed.
      - id: compiled
        uses: actions/cache@v5
        with:
          path: target
          key: site-${{ hashFiles('**', '!.git/**', '!docs/**', '!*.md', '!assets/lessons/**', '!assets/examples/**') }}
      - if: steps.compiled.outputs.cache-hit != 'true'
        run: .ci/run
      - if: steps.compiled.outputs.cache-hit == 'true'
        name: Check the lessons and examples alone
        # Cargo goes by times, and a checkout makes every file new. The examples are compiled in.
        run: |
          git ls-files -z | xargs -0 touch -d 2000-01-01
          find assets -type d -exec touch -d 2000-01-01 {} +
          git hash-object assets/examples/* | cmp -s - target/examples.sum || touch assets/examples
          scripts/test build
          scripts/test browser -- tests/browser/steps.test.js
      - run: git hash-object assets/examples/* >target/examples.sum
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist

  deploy:
    if: github.event_name != 'pull_request'
    needs: test
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
