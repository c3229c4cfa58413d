# .github/workflows/loopjury.yml. Set the variable LOOPJURY_REPOSITORY to where you keep loopjury's source.
name: loopjury
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
  security-events: write
jobs:
  check:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates
      - uses: actions/checkout@v4
      - name: Build loopjury
        env:
          SOURCE: ${{ vars.LOOPJURY_REPOSITORY }}
        run: git clone --depth 1 "$SOURCE" /opt/loopjury && /opt/loopjury/dev build
      - run: cmake -S . -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
      # Without code scanning, use --format github, and leave out -o and the last step.
      - run: /opt/loopjury/build/loopjury check -p build --format sarif -o loopjury.sarif
      - if: ${{ !cancelled() && hashFiles('loopjury.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v3
        with:
          sarif_file: loopjury.sarif
