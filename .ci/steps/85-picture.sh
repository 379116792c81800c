# The playground draws a scripted run, and says so when it has no display to draw on.
need_apt xvfb xauth mesa-vulkan-drivers libvulkan1 libxkbcommon-x11-0 libxcursor1 libxi6 imagemagick

cargo build --locked "${BEVY_CRATES[@]}" --bin freerun-playground
playground="${CARGO_TARGET_DIR:-target}/debug/freerun-playground"
pictures=$(mktemp -d)

if env -u DISPLAY -u WAYLAND_DISPLAY "$playground" 2>"$pictures/errors"; then
    echo "error: the playground claims to have run with no display" >&2
    false
fi
grep -q 'freerun demo' "$pictures/errors"

manual_commands 'cargo play' README.md docs/*.md | check_flags "$playground"

# With no HUD, only the scene can keep a picture from being blank.
timeout 600 xvfb-run --auto-servernum "$playground" --scenario crates/freerun-playground/tests/picture.toml \
    --pictures 1.3 --view first,third --size 480x270 --no-hud --out "$pictures"

# Prints the share of a picture's pixels that are near a colour.
share_near() {
    convert "$1" -fuzz 12% -fill black +opaque "$2" -fill white +opaque black -format '%[fx:mean]' info:
}

# at_least WHAT SHARE LEAST
at_least() {
    echo "$1: $2"
    awk -v share="$2" -v least="$3" 'BEGIN { exit !(share >= least) }'
}

for view in first third; do
    at_least "sky, $view person" "$(share_near "$pictures/1.3-$view.png" '#7fb0e6')" 0.01
    at_least "wall, $view person" "$(share_near "$pictures/1.3-$view.png" '#2cb5c4')" 0.02
done
rm -r "$pictures"
