# Checks that programs written against the first release still compile. For the two semver steps.
#
# Left to itself, cargo-semver-checks would build Bevy twice more, in folders of its own. So it is
# given rustdoc's JSON, made here from the dependencies that the lint steps have already checked.

RELEASE=463dfac2abaeefae97fe4f736d769115dccf8e19
SEMVER_VERSION=0.51.0
SEMVER=$CI_CACHE/semver-checks-$SEMVER_VERSION

# check_semver 'CRATE...' CARGO_ARGUMENT...: compares those crates, as cargo builds them with the arguments.
check_semver() {
    local crate crates=$1 status=0
    shift
    install_semver_checks
    unpack_release "$SEMVER/release"
    describe "$SEMVER/after" "$crates" "$@"
    (cd "$SEMVER/release" && describe "$SEMVER/before" "$crates" "$@")
    for crate in ${crates//-/_}; do
        echo "$crate:"
        "$SEMVER/bin/cargo-semver-checks" semver-checks --release-type minor \
            --baseline-rustdoc "$SEMVER/before/$crate.json" \
            --current-rustdoc "$SEMVER/after/$crate.json" || status=1
    done
    return "$status"
}

# It is built from source, once. Optimising it would take longer than all of its runs.
install_semver_checks() {
    [[ ! -x $SEMVER/bin/cargo-semver-checks ]] || return 0
    retry env CARGO_PROFILE_DEV_DEBUG=false cargo install --locked --quiet --debug \
        --root "$SEMVER" --target-dir "$SEMVER/build" "cargo-semver-checks@$SEMVER_VERSION"
    rm -rf "$SEMVER/build"
}

# unpack_release FOLDER: the release's workspace, with its own dependencies. Cargo tells packages
# apart by their path in the workspace, hence `released/`.
unpack_release() {
    if ! git cat-file -e "$RELEASE^{commit}" && ! git fetch --depth 1 origin "$RELEASE"; then
        echo "error: comparing with the release needs its commit, $RELEASE" >&2
        return 1
    fi
    rm -rf "$1" && mkdir -p "$1"
    git archive "$RELEASE" | tar -x -C "$1"
    mv "$1/crates" "$1/released"
    sed -i 's#"crates/#"released/#' "$1/Cargo.toml"
    # The tool cannot follow a re-export from another crate, which the plugin's transport traits now
    # are. So they are hidden from it.
    sed -i 's/^pub trait/#[doc(hidden)]\n&/' "$1/released/bevy_freerun/src/net/transport.rs"
}

# describe FOLDER 'CRATE...' CARGO_ARGUMENT...: puts there the JSON of each crate of this workspace.
describe() {
    local crate
    # JSON is unstable in rustdoc. Unlocking it for all of cargo would rebuild dependencies.
    cat >"$SEMVER/rustdoc" <<'END'
#!/bin/sh
RUSTC_BOOTSTRAP=1 exec rustdoc "$@" -Z unstable-options --output-format json \
    --document-private-items --document-hidden-items --cap-lints allow
END
    chmod +x "$SEMVER/rustdoc"
    rm -rf "$1" "$CARGO_TARGET_DIR/doc" && mkdir -p "$1"
    RUSTDOC=$SEMVER/rustdoc cargo doc --locked --quiet --no-deps --lib "${@:3}"
    for crate in ${2//-/_}; do
        mv "$CARGO_TARGET_DIR/doc/$crate.json" "$1"
    done
}
