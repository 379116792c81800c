#!/usr/bin/env bash
# Makes moves.webp, the README's animation: five cuts of the demo's run through the harbour.
# It needs ImageMagick. With no display, run it under xvfb-run. PLAYGROUND names a built playground.
set -euo pipefail
export LC_ALL=C
cd "$(dirname "${BASH_SOURCE[0]}")"

frames_per_second=12
# From and to, in the seconds that `freerun demo harbour` prints: vault, wall climb, zipline, rail and rope.
cuts=(2.5 4.25 9.25 10.5 23.5 25 32.5 33.75 44.5 46.25)

times=$(printf '%s %s\n' "${cuts[@]}" | awk -v rate=$frames_per_second \
    '{ for (frame = $1 * rate; frame < $2 * rate; frame++) printf "%.3f\n", frame / rate }' | paste -sd,)
frames=$(mktemp -d)
${PLAYGROUND:-cargo play} harbour --tuning parkour --demo --no-hud --size 480x270 --pictures "$times" --out "$frames"

mapfile -t pictures < <(cd "$frames" && printf '%s\n' *.png | sort -g)
convert -delay "1x$frames_per_second" -loop 0 "${pictures[@]/#/$frames/}" -quality 85 moves.webp
rm -r "$frames"
