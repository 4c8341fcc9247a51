# Builds the library for each desktop platform and joins them into one zip.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    # glibc 2.28: a library runs only where glibc is as new as the one that it was built against.
    container: almalinux:8
    steps:
      - run: dnf install -y gcc git
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
      - run: cargo xtask build
      - uses: actions/upload-artifact@v4
        with:
          name: library-linux
          path: addons/wits/bin/
          if-no-files-found: error

  windows:
    runs-on: windows-latest
    env:
      # Players then need no Visual C++ runtime.
      RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
      - run: cargo xtask build
      - uses: actions/upload-artifact@v4
        with:
          name: library-windows
          path: addons/wits/bin/
          if-no-files-found: error

  macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
        with:
          targets: aarch64-apple-darwin, x86_64-apple-darwin
      - name: Build a universal library
        run: |
          cargo build --release --package wits-godot \
            --target aarch64-apple-darwin --target x86_64-apple-darwin
          mkdir -p addons/wits/bin
          lipo -create -output addons/wits/bin/libwits.macos.dylib \
            target/*-apple-darwin/release/libwits.dylib
          codesign --force --sign - addons/wits/bin/libwits.macos.dylib
      - uses: actions/upload-artifact@v4
        with:
          name: library-macos
          path: addons/wits/bin/
          if-no-files-found: error

  package:
    needs: [linux, windows, macos]
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
      - uses: actions/download-artifact@v4
        with:
          pattern: library-*
          path: addons/wits/bin/
          merge-multiple: true
      - run: cargo xtask package --no-build
      - uses: actions/upload-artifact@v4
        with:
          name: wits
          path: dist/*.zip
          if-no-files-found: error
