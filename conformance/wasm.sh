#!/usr/bin/env bash
# Builds the library without its default features, and the viewer's crate, for WebAssembly.
# It takes the target from rustup or, where rustup cannot fetch it, a toolchain that has it from conda-forge.
set -euo pipefail
cd "$(dirname "$0")/.."
target=wasm32-unknown-unknown
toolchain=$PWD/target/wasm-toolchain

if [ ! -d "$toolchain" ] && ! rustup target add "$target"; then
    micromamba create --quiet --yes --prefix "$toolchain" --channel conda-forge rust=1.96 "rust-std-$target"
fi
if [ -d "$toolchain" ]; then
    export RUSTC=$toolchain/bin/rustc
fi

# Nothing is run, so nothing is optimised.
export CARGO_TARGET_DIR=target/wasm CARGO_PROFILE_DEV_OPT_LEVEL=0
cargo build --quiet --locked --target "$target" -p quasilife -p quasilife-viewer --no-default-features
echo "The library and the viewer's crate build for $target."
