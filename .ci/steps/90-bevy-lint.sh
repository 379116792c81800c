# Both commands use the same checked build of Bevy.
cargo clippy --locked --all-targets "${BEVY_CRATES[@]}" -- -D warnings
RUSTDOCFLAGS='-D warnings' cargo doc --locked --no-deps "${BEVY_CRATES[@]}"
