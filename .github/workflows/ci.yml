name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # Every check but those on the outside data, which the repository does not hold.
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      # The oldest Rust that is supported
      - run: rustup toolchain install 1.100 --profile default && rustup default 1.100
      - run: .ci/run --skip corpus
