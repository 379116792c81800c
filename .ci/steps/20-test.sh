# The README's test command. It must leave Bevy alone.
retry cargo fetch --locked
dependencies=$(cargo tree --locked --edges all --prefix none)
if grep -m1 '^bevy' <<<"$dependencies"; then
    echo "error: plain 'cargo test' would build Bevy" >&2
    exit 1
fi
cargo test --locked --no-fail-fast
