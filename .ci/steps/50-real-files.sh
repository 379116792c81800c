# Real levels and public glTF samples, which are not ours to keep in the repository. SAMPLES names a
# folder with levels/ and gltf-samples/, each with a SOURCES.md that tables what is expected.
if [[ ! -d $SAMPLES/levels ]]; then
    echo "skipped: there is no $SAMPLES/levels"
    exit 0
fi
command -v python3 >/dev/null || need_apt python3
cargo build --locked --quiet
python3 .ci/real_files.py "$CARGO_TARGET_DIR/debug/freerun" "$SAMPLES"
