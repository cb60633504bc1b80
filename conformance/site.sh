#!/usr/bin/env bash
# Builds the static site in a folder, with the builder that ./test has compiled.
# It takes the target from rustup or, where rustup cannot fetch it, a toolchain that has it from conda-forge.
set -euo pipefail
folder=$(realpath -m "${1:?usage: conformance/site.sh FOLDER}")
cd "$(dirname "$0")/.."
target=wasm32-unknown-unknown
toolchain=$PWD/target/wasm-toolchain

if [ ! -d "$toolchain" ] && ! rustup target add "$target"; then
    micromamba create --quiet --yes --prefix "$toolchain" --channel conda-forge rust=1.96 "rust-std-$target"
fi
if [ -d "$toolchain" ]; then
    export RUSTC=$toolchain/bin/rustc
fi
CARGO_TERM_QUIET=true target/debug/quasilife-site "$folder"
