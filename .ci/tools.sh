# What the steps share. Each step installs what it needs, so that any one can be run alone.

# The crates that use Bevy. Always built together, so that Bevy is compiled with one set of features.
BEVY_CRATES=(-p bevy_freerun -p freerun-playground --features bevy_freerun/avian)

# Runs a command that uses the network, up to three times.
retry() {
    "$@" || { sleep 5 && "$@"; } || { sleep 20 && "$@"; }
}

# need_apt PACKAGE...: installs those Debian packages that are missing.
need_apt() {
    local package missing=() root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *'ok installed' ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || root=(sudo)
    local apt=("${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    # One unreachable source need not be one that we install from.
    retry "${apt[@]}" update || true
    retry "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
}

# need_conda NAME PACKAGE...: installs conda-forge packages in $CI_CACHE/NAME, unless they are there.
need_conda() {
    local prefix="$CI_CACHE/$1"
    shift
    [[ $(cat "$prefix/.installed" 2>/dev/null) != "$*" ]] || return 0
    if ! command -v micromamba >/dev/null; then
        echo "error: installing $* needs micromamba" >&2
        return 1
    fi
    create() { rm -rf "$prefix" && micromamba create -y -q -p "$prefix" -c conda-forge "$@"; }
    retry create "$@"
    echo "$*" >"$prefix/.installed"
}

# Runs the freerun command, from the build that the tests made.
freerun() {
    cargo run --locked --quiet -- "$@"
}

# Real levels and glTF samples. Steps that need them are skipped where the folder is absent.
SAMPLES=$(realpath -m "${SAMPLES:-../shared}")

# Prints each real level as PATH@X,Y,Z, with its spawn point.
real_levels() {
    [[ -d $SAMPLES/levels ]] || return 0
    awk -F ' *[|] *' -v folder="$SAMPLES/levels" \
        '$4 ~ /^[-0-9.]+,[-0-9.]+,[-0-9.]+$/ { print folder "/" $2 "@" $4 }' "$SAMPLES/levels/SOURCES.md"
}

# manual_commands COMMAND PAGE...: prints the arguments of each line of the pages' shell samples that runs COMMAND.
manual_commands() {
    local command=$1
    shift
    sed -n '/^```sh$/,/^```$/p' "$@" | sed -e :join -e '/\\$/{N;s/\\\n//;b join}' |
        sed -nE "s/ +[#>&|].*//; s/^(target\/release\/)?$command +//p"
}

# check_flags PROGRAM: fails unless PROGRAM accepts each line of arguments on standard input. It runs none of them.
check_flags() {
    sed 's/$/ --help/' | xargs -t -L1 "$1" >/dev/null
}
