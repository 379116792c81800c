# The manual's links and samples. Its Rust is compiled as doctests, and this step checks the rest.
need_conda lychee lychee
pages=(README.md CONTRIBUTING.md docs/*.md)
"$CI_CACHE/lychee/bin/lychee" --offline --include-fragments --no-progress "${pages[@]}"

for page in $(grep -l '^```rust' "${pages[@]}"); do
    if ! grep -rqF --include='*.rs' "/$page\")]" crates; then
        echo "error: no crate includes $page as a doctest" >&2
        exit 1
    fi
done

cargo build --locked --bin freerun
PATH="$(realpath "$CARGO_TARGET_DIR/debug"):$PATH"
unset -f freerun
work=$(mktemp -d)

# Saves each block of a language in $work, under the file name in its opening comment, or else as PAGE-LINE.LANGUAGE.
save_blocks() {
    awk -v language="$1" -v folder="$work" '
        /^```/ { inside = $0 == "```" language; file = ""; next }
        inside && !file {
            page = FILENAME; sub(/.*\//, "", page)
            file = folder "/" ($0 ~ "^# [a-z]+[.]" language "$" ? $2 : page "-" FNR "." language)
        }
        inside { print > file }' "${pages[@]}"
}
save_blocks toml
save_blocks obj

# The figure that the manual's clip names: one node, which the animation Roll carries 1 m forward in 1 s.
cat >"$work/figure.glb" <<'END'
{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": "root"}],
 "buffers": [{"byteLength": 32, "uri": "data:application/octet-stream;base64,AAAAAAAAgD8AAAAAAAAAAAAAAAAAAAAAAAAAAAAAgD8="}],
 "bufferViews": [{"buffer": 0, "byteLength": 32}],
 "accessors": [{"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR"},
               {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3"}],
 "animations": [{"name": "Roll", "samplers": [{"input": 0, "output": 1}],
                 "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]}
END

# Every TOML sample but a Cargo manifest is a tuning or a scenario.
mapfile -t samples < <(grep -LE '^\[(package|dependencies)\]' "$work"/*.toml)
freerun check "${samples[@]}"

# Many commands need a server or the reader's own files, so only their flags are checked.
manual_commands freerun "${pages[@]}" | check_flags freerun

# The guide to making a level is followed to the end.
guide=$(manual_commands freerun docs/making-a-level.md)
(cd "$work" && xargs -L1 freerun <<<"$guide" >guide.txt)
grep -E '^end .*, 2\.500, ' "$work/guide.txt"

# The sample of a trace has the keys that a trace has.
keys() { grep -oE '"[a-z_]+":'; }
diff <(grep '^{"tick"' docs/commands.md | keys) <(freerun sim "$work/climb.toml" --trace - | sed -n 1p | keys)
rm -r "$work"
