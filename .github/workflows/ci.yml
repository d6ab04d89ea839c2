name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    # The script installs Debian 12's packages. The sanitizers need to turn address randomisation off.
    container:
      image: debian:12
      options: --init --security-opt seccomp=unconfined
    timeout-minutes: 45
    steps:
      - name: Install git, so that the checkout is a repository
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates git
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
      - run: .ci/run
