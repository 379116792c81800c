# The public API of the crates without Bevy has lost nothing since the first release.
source .ci/semver.sh
check_semver 'freerun freerun-files freerun-net'
