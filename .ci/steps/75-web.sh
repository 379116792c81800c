# The npm package and its page: formatted, linted and typed, and then played in Node and in Chromium.
need_apt chromium openssl
# Debian's Node is too old for Vite.
if ! node -e 'const [a, b] = process.versions.node.split("."); process.exit(a * 100 + +b < 2019 ? 1 : 0)'; then
    need_conda node nodejs=22
    export PATH="$CI_CACHE/node/bin:$PATH"
fi

# The tests compare with the native command, and join its server.
retry cargo fetch --locked
cargo build --locked --quiet --bin freerun
export FREERUN="$CARGO_TARGET_DIR/debug/freerun"

# The same Rust as in the golden step, which has the wasm target.
need_conda rust-1.94 rust=1.94.0 rust-std-{aarch64-unknown-linux-gnu,wasm32-unknown-unknown}=1.94.0
export PATH="$CI_CACHE/rust-1.94/bin:$PATH"
export CARGO_TARGET_DIR="$CARGO_TARGET_DIR/web"

cd web/wasm
retry cargo fetch
cargo fmt --check --package=freerun-wasm{,-readers,-shared,-step} --package bindgen
cargo clippy --quiet --release --target wasm32-unknown-unknown -- -D warnings
cargo clippy --quiet --package bindgen -- -D warnings

cd ..
retry npm ci --no-audit --no-fund
npm run lint
npm test
