#!/usr/bin/env bash
# Makes the .crate files and the Python sdist, installs each outside the checkout, and runs `soup` and `view` from it.
# The builds are unoptimised, since only their contents are in question.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR=$scratch/target CARGO_PROFILE_DEV_OPT_LEVEL=0 CARGO_PROFILE_DEV_DEBUG=false
unset PYO3_NO_PYTHON PYTHONPATH

try() {
    "$1" soup --tiles 20 --soups 10 --json | grep '"lifetime"' >/dev/null
    "$1" view --no-open >"$scratch/address" 2>/dev/null &
    local server=$! status=0
    while [ ! -s "$scratch/address" ] && kill -0 "$server"; do sleep 0.1; done
    python3 - "$(cat "$scratch/address")" <<'END' || status=$?
import sys, urllib.request
fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
assert b"main.js" in fetch(sys.argv[1]).read() and b"import" in fetch(sys.argv[1] + "main.js").read()
END
    kill "$server"
    rm "$scratch/address"
    return "$status"
}

cargo package --quiet --locked --allow-dirty --no-verify -p quasilife -p quasilife-viewer -p quasilife-cli
python3 -m venv "$scratch/python"
"$scratch/python/bin/pip" install -q maturin
"$scratch/python/bin/maturin" sdist --out "$scratch" >/dev/null
cd "$scratch"

for crate in target/package/*.crate; do tar -xzf "$crate"; done
library=$(echo "$scratch"/quasilife-[0-9]*/)
ls quasilife-[0-9]*/{README.md,LICENSE-DEJAVU} quasilife-cli-*/{README.md,LICENSE-DEJAVU} quasilife-viewer-*/README.md >/dev/null
viewer=$(echo "$scratch"/quasilife-viewer-*/)
# The profile is that of the sdist's workspace, so that the next build can use these dependencies. That build has the
# same files of each crate, and the GPU's code too.
cargo install --quiet --debug --no-default-features --root crates --path quasilife-cli-*/ \
    --config 'profile.dev.lto="off"' --config 'profile.dev.package."*".debug-assertions=false' \
    --config "patch.crates-io.quasilife.path='$library'" --config "patch.crates-io.quasilife-viewer.path='$viewer'"
try crates/bin/quasilife

MATURIN_PEP517_ARGS="--profile dev" python/bin/pip install -q --no-cache-dir quasilife-*.tar.gz
try python/bin/quasilife
grep -q '^# quasilife' python/lib/*/site-packages/quasilife-*.dist-info/METADATA
ls python/lib/*/site-packages/quasilife-*.dist-info/licenses/LICENSE-DEJAVU >/dev/null
echo "The crates and the sdist install, and run soup and view."
