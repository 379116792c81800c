# The Godot addon: its linters, and its tests and its demo in real headless Godot.
# Set GODOT or FREERUN to use a Godot 4.5 or later, or a `freerun` command, that you already have.
addon=crates/freerun-godot

# Debian's stable suite has only Godot 3. This unpacks the unstable suite's Godot 4 with its own
# libraries, from the mirror that apt already uses, and installs nothing.
unpack_godot() {
    local folder=$1 mirror package libraries
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep '/debian/\?$' | sed -n 1p)
    rm -rf "$folder"
    mkdir -p "$folder"/apt/{lists,archives}/partial
    touch "$folder/apt/status"
    echo "deb $mirror sid main" >"$folder/apt/sources.list"
    local apt=(apt-get -qq -o APT::Sandbox::User="$(id -un)" -o Dir::Cache="$folder/apt"
        -o Dir::State::Lists="$folder/apt/lists" -o Dir::State::Status="$folder/apt/status"
        -o Dir::Etc::SourceList="$folder/apt/sources.list" -o Dir::Etc::SourceParts=/dev/null)
    retry "${apt[@]}" update --error-on=any
    retry "${apt[@]}" install -y --download-only --no-install-recommends godot
    for package in "$folder"/apt/archives/*.deb; do
        dpkg-deb --extract "$package" "$folder/root"
    done
    rm -r "$folder/apt"
    libraries=$folder/root/usr/lib/$(uname -m)-linux-gnu
    printf '#!/usr/bin/env bash\nexec %q --library-path %q %q "$@"\n' "$(echo "$libraries"/ld-linux*)" \
        "$libraries:$libraries/pulseaudio" "$folder/root/usr/bin/godot" >"$folder/godot"
    chmod +x "$folder/godot"
}

export GODOT=${GODOT:-$CI_CACHE/godot/godot}
[[ -x $GODOT ]] || unpack_godot "$CI_CACHE/godot"

linters=$CI_CACHE/gdtoolkit
if [[ ! -x $linters/bin/gdlint ]]; then
    python3 -c 'import ensurepip' 2>/dev/null || need_apt python3-venv
    python3 -m venv "$linters"
    retry "$linters/bin/pip" install --quiet gdtoolkit==4.5.0
fi
(cd "$addon" && "$linters/bin/gdformat" --check demo tests && "$linters/bin/gdlint" demo tests)

retry cargo fetch --locked
cargo clippy --locked --all-targets -p freerun-godot -p freerun-godot-addon -- -D warnings
cargo test --locked -p freerun-godot-addon
[[ -n ${FREERUN:-} ]] || cargo build --locked
export FREERUN=${FREERUN:-$CARGO_TARGET_DIR/debug/freerun}

# Copies, so that neither the addon nor Godot's own files land in the checkout.
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
for project in tests demo; do
    cp -r "$addon/$project" "$scratch"
    cargo addon --debug "$scratch/$project"
done
godot() {
    XDG_DATA_HOME=$scratch XDG_CONFIG_HOME=$scratch XDG_CACHE_HOME=$scratch \
        timeout 900 "$GODOT" --headless --fixed-fps 60 "$@"
}

# The tests provoke errors on purpose, so the whole log is shown only if one fails.
export MANUAL=$PWD/docs/godot.md
if ! godot --path "$scratch/tests" -s run.gd >"$scratch/log" 2>&1; then
    cat "$scratch/log"
    false
fi
grep ' passed, 0 failed' "$scratch/log"

# Godot goes on after a script's error, so these are judged by what they print.
quietly() {
    godot "$@" 2>&1 | tee "$scratch/log"
    if grep -q 'ERROR\|WARNING' "$scratch/log"; then false; fi
}
quietly --path "$scratch/demo" --quit-after 120
quietly --path "$scratch/tests" --check-only -s bench.gd
