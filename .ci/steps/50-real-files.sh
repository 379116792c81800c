# Real levels and public glTF samples, which are not ours to keep in the repository. SAMPLES names a
# folder with levels/ and gltf-samples/, each with a SOURCES.md that tables what is expected.
if [[ ! -d $SAMPLES/levels ]]; then
    echo "skipped: there is no $SAMPLES/levels"
    exit "$SKIPPED"
fi
SAMPLES=$SAMPLES cargo test --locked --quiet --test files -- --ignored level::real
