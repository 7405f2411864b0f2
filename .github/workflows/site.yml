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

env:
  # A fixed release, so that a new lint never stops a deployment.
  RUSTUP_TOOLCHAIN: 1.96.0

jobs:
  # A teacher's fork changes lessons and examples, which the job "site" checks.
  test:
    if: ${{ !github.event.repository.fork }}
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile default
      - run: .ci/run

  site:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - id: program
        run: echo "key=$(scripts/deploy key)" >>"$GITHUB_OUTPUT"
      - id: cache
        uses: actions/cache@v5
        with:
          path: target/deployed
          key: site-${{ steps.program.outputs.key }}
      - if: steps.cache.outputs.cache-hit != 'true'
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: scripts/deploy
      - run: scripts/test lessons
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist

  deploy:
    needs: [test, site]
    # In a fork the job "test" is skipped, which must not stop this one.
    if: >-
      !cancelled() && github.event_name != 'pull_request' && needs.site.result == 'success' &&
      (needs.test.result == 'success' || needs.test.result == 'skipped')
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
