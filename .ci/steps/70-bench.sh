# Lints and tests the benchmarks, with Jolt. It judges no timing.
if [[ $(uname -m) == x86_64 ]]; then
    need_conda jolt jolt-physics=5.5
    command -v g++ >/dev/null || need_apt g++
    export JOLT_DIR="$CI_CACHE/jolt"
fi
cd bench
retry cargo fetch
cargo clippy --all-targets -- -D warnings
# Unoptimised, Rapier and the audit take longer to run than to optimise.
cargo test --release
mapfile -t levels < <(real_levels)
cargo run --quiet --release -- audit --seeds 1 course "${levels[@]}"
