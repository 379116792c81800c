# A short soak of the built-in levels, and of the real levels where they exist. It is seeded, so it is repeatable.
soak() {
    freerun soak "$@" --ticks 200000 --seed 1 --out "$CI_CACHE/soak-faults"
}
soak course
soak harbour
while IFS=@ read -r level spawn; do
    soak "$level" --spawn "$spawn"
done < <(real_levels)
