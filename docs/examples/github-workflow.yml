# .github/workflows/loopjury.yml. OWNER is the account that holds loopjury's source.
name: loopjury
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
  actions: read           # these two only for `upload`
  security-events: write
jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - run: cmake -S . -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
      - uses: OWNER/loopjury@v0.2.0
        with:
          arguments: -p build    # and --baseline known.json, once you have one
          upload: true           # leave this out without code scanning
