cargo fmt --all --check
for workspace in bench .ci/golden; do
    cargo fmt --manifest-path "$workspace/Cargo.toml" --check
done
