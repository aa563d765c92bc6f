# A tag such as v0.1.0 builds a binary and a wheel for each platform, into a draft release.
name: release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, name: linux-x86_64 }
          - { os: ubuntu-22.04-arm, name: linux-aarch64 }
          - { os: macos-latest, name: macos-aarch64 }
          - { os: windows-latest, name: windows-x86_64, ending: .exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup update stable --no-self-update && pip install maturin
      - run: cargo build --locked --release --package equipoise
      - run: maturin build --release --out dist
      - name: Run both, outside the checkout
        run: |
          pip install dist/*.whl
          program="$PWD/target/release/equipoise${{ matrix.ending }}"
          cd "$RUNNER_TEMP"
          "$program" examples --out .
          "$program" design nsclc.toml
          python -c "import equipoise; print(equipoise.design('nsclc.toml'))"
        env:
          PYTHONUTF8: "1"
      - name: Pack the binary
        run: >-
          tar -czf dist/equipoise-${{ matrix.name }}.tar.gz LICENSE-APACHE LICENSE-MIT
          -C target/release equipoise${{ matrix.ending }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist
  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" ./* --draft --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
