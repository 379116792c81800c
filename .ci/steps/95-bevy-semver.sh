# The plugin's public API has lost nothing since the first release.
source .ci/semver.sh
check_semver bevy_freerun "${BEVY_CRATES[@]}"
