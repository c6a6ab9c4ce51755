# Shell functions that the scripts in this directory share. They load it with `. .ci/common.sh`.

# The directory for tools that are not available as system packages.
tool_cache="${XDG_CACHE_HOME:-$HOME/.cache}/snakejudge-ci"

# Usage: install_missing_packages COMMAND:PACKAGE...
# Installs the Debian package for each command that is not on PATH.
install_missing_packages() {
  local missing=() as_root=() pair
  for pair in "$@"; do
    if ! command -v "${pair%%:*}" >/dev/null; then
      missing+=("${pair#*:}")
    fi
  done
  if [ "${#missing[@]}" -eq 0 ]; then
    return 0
  fi

  if [ "$(id -u)" -ne 0 ]; then
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Usage: prepare_rust_target TRIPLE
# Makes the standard library available for a target, and sets the array `target_flags` to the
# arguments that cargo needs to build for it.
prepare_rust_target() {
  target_flags=(--target "$1")
  if rustup target add "$1" >/dev/null 2>&1; then
    return 0
  fi

  # rustup could not download the standard library, so build it from conda-forge's copy of its
  # source. That uses unstable cargo features, which RUSTC_BOOTSTRAP enables.
  local version source
  version=$(rustc --version | cut -d' ' -f2)
  source="$tool_cache/rust-src-$version"
  if [ ! -d "$source/lib" ]; then
    micromamba create -y -q -p "$source" -c conda-forge "rust-src=$version"
  fi
  export RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT="$source/lib/rustlib/src/rust/library"
  target_flags+=(-Zbuild-std)
}
