# On a tag: builds and tries every part, drafts a release with them, and publishes the page.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The source archive and the page are the same everywhere.
          - { os: ubuntu-24.04, parts: wheel command source page }
          - { os: macos-15, parts: wheel command }
          - { os: windows-2025, parts: wheel command }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          # The oldest that the wheel is for.
          python-version: "3.10"
      - uses: actions/setup-node@v5
        if: runner.os == 'Linux'
        with:
          node-version: "22"
      - name: Use the runner's Chrome to try the page
        if: runner.os == 'Linux'
        run: echo "CHROMIUM=$(command -v google-chrome)" >>"$GITHUB_ENV"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - run: python release/build.py --tag "$GITHUB_REF_NAME" ${{ matrix.parts }}
      - uses: actions/upload-artifact@v4
        with:
          name: dist-${{ matrix.os }}
          path: dist
          if-no-files-found: error
      - uses: actions/upload-pages-artifact@v4
        if: runner.os == 'Linux'
        with:
          path: web/dist

  release:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: dist-*
          merge-multiple: true
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

  page:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    concurrency: pages
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
