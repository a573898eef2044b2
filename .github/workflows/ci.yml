name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    # As root on Debian, the set-up installs the browsers by itself.
    container: rust:bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup component add clippy rustfmt
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run
