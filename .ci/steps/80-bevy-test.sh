cargo test --locked --no-fail-fast "${BEVY_CRATES[@]}"
