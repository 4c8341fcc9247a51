# Builds the library for every platform and joins them into one zip.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { platform: windows, os: ubuntu-latest }
          - { platform: linux, os: ubuntu-latest }
          - { platform: linux-arm64, os: ubuntu-latest }
          - { platform: macos, os: ubuntu-latest }
          - { platform: web, os: ubuntu-latest }
          - { platform: web-threads, os: ubuntu-latest }
          - { platform: android, os: ubuntu-latest }
          - { platform: ios, os: macos-latest }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
      # xtask installs the other tools itself, but it is not root here.
      - if: matrix.platform == 'windows'
        run: sudo apt-get update && sudo apt-get install -y gcc-mingw-w64-x86-64-posix
      - if: startsWith(matrix.platform, 'web')
        uses: mamba-org/setup-micromamba@v2
      - if: matrix.platform == 'android'
        run: echo "ANDROID_NDK_HOME=$ANDROID_NDK_LATEST_HOME" >>"$GITHUB_ENV"
      - run: cargo xtask build ${{ matrix.platform }}
      - uses: actions/upload-artifact@v4
        with:
          name: library-${{ matrix.platform }}
          path: dist/bin/
          if-no-files-found: error

  package:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
      - uses: actions/download-artifact@v4
        with:
          pattern: library-*
          path: dist/bin/
          merge-multiple: true
      - run: cargo xtask package --no-build
      - uses: actions/upload-artifact@v4
        with:
          name: wits
          path: dist/*.zip
          if-no-files-found: error
