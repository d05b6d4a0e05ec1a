name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  addon:
    strategy:
      matrix:
        # The oldest Ubuntu sets the glibc that the addon needs.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-15-intel, macos-15]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 26
      - run: rustup default 1.100
      - run: cargo xtask conformance
      - uses: actions/upload-artifact@v4
        with:
          name: addon-${{ matrix.runner }}
          path: npm/inferprobe/dist/native/*.node
          if-no-files-found: error

  release:
    needs: addon
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 26
      - run: rustup default 1.100
      - uses: actions/download-artifact@v4
        with:
          pattern: addon-*
          path: ${{ runner.temp }}/addons
          merge-multiple: true
      - run: sudo apt-get update && sudo apt-get install -y gcc-aarch64-linux-gnu libc6-dev-arm64-cross
      - run: cargo xtask dist --target aarch64-unknown-linux-gnu --addons "$RUNNER_TEMP/addons"
      - run: tar -czf dist/explorer.tar.gz -C dist explorer
      - run: gh release create "$GITHUB_REF_NAME" --notes-file CHANGELOG.md dist/inferprobe* dist/explorer.tar.gz dist/SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
