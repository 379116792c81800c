cargo fmt --all --check
for workspace in bench .ci/wasm; do
    cargo fmt --manifest-path "$workspace/Cargo.toml" --check
done
