# The Bevy plugin's networking builds for browsers, with the login and without UDP.

# Bevy needs a newer Rust than the other cross builds use.
need_conda rust-1.96 rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0
export PATH="$CI_CACHE/rust-1.96/bin:$PATH"
export CARGO_TARGET_DIR="$CARGO_TARGET_DIR/rust-1.96"
plugin=(--locked -p bevy_freerun --features net --target wasm32-unknown-unknown)

retry cargo fetch --locked
features=$(cargo tree "${plugin[@]}" --edges normal --prefix none --format '{p} [{f}]' | grep '^freerun-net ')
if [[ $features != *'[login]'* ]]; then
    echo "error: in a browser, freerun-net must have the feature 'login' alone: $features" >&2
    exit 1
fi
cargo check "${plugin[@]}"
