# The same runs must end in the same bits in every build and on every processor.

# agree LABEL COMMAND...: the command prints exactly the stored hashes.
agree() {
    local hashes
    hashes=$("${@:2}")
    diff --label stored --label "$1" -u crates/freerun/tests/golden.txt - <<<"$hashes"
    echo "golden hashes, $1: $(wc -l <<<"$hashes") agree"
}

# With the root's lock file, the wrapper gets the same versions as everything else.
cp Cargo.lock .ci/golden/Cargo.lock
wrapper=(--quiet --manifest-path .ci/golden/Cargo.toml)
golden=(cargo run "${wrapper[@]}")

agree 'debug' "${golden[@]}"
agree 'release' "${golden[@]}" --release
agree 'target-cpu=native' env RUSTFLAGS='-C target-cpu=native' "${golden[@]}" --release \
    --target-dir "$CARGO_TARGET_DIR/native"

# built_in COMMAND...: what that build of `freerun` makes of each built-in level and its demo.
built_in() {
    local level
    for level in course harbour; do
        "$@" level "$level" --json && "$@" demo "$level" --json || return
    done
}
here=$(built_in freerun)

# The cross builds use the oldest Rust that the crates without Bevy support.
need_conda rust-1.94 rust=1.94.0 rust-std-{aarch64-unknown-linux-gnu,wasm32-unknown-unknown}=1.94.0
need_apt qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
command -v node >/dev/null || need_apt nodejs
export PATH="$CI_CACHE/rust-1.94/bin:$PATH"
export CARGO_TARGET_DIR="$CARGO_TARGET_DIR/rust-1.94"
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER='qemu-aarch64 -L /usr/aarch64-linux-gnu'
rustc --version | grep '^rustc 1\.94\.'

agree 'Arm under qemu' "${golden[@]}" --release --target aarch64-unknown-linux-gnu

for simd in - +; do
    RUSTFLAGS="-C target-feature=${simd}simd128" cargo build "${wrapper[@]}" --release \
        --lib --target wasm32-unknown-unknown
    agree "wasm ${simd}simd128 in Node" node .ci/golden/run.mjs \
        "$CARGO_TARGET_DIR/wasm32-unknown-unknown/release/golden_wasm.wasm"
done

# This also builds every crate without Bevy on that Rust.
arm=(cargo run --locked --quiet --target aarch64-unknown-linux-gnu --)
on_arm=$(built_in "${arm[@]}")
cmp <(echo "$here") <(echo "$on_arm")
echo "the built-in levels and their demos agree on Arm"
