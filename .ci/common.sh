# What the scripts here share. They source it.

# Where they keep the tools that no system package gives.
store="${XDG_CACHE_HOME:-$HOME/.cache}/snakejudge-ci"

# need COMMAND:PACKAGE...  Installs the Debian package of each command that is not on PATH.
need() {
  local missing=() as_root=() pair
  for pair in "$@"; do
    command -v "${pair%%:*}" >/dev/null || missing+=("${pair#*:}")
  done
  [ "${#missing[@]}" -gt 0 ] || return 0
  [ "$(id -u)" -eq 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# need_target TRIPLE  Sets `target_flags` to what cargo needs for it. Where rustup cannot download
# the standard library, that is built from conda-forge's copy of its source.
need_target() {
  target_flags=(--target "$1")
  rustup target add "$1" >/dev/null 2>&1 && return
  local version source
  version=$(rustc --version | cut -d' ' -f2)
  source="$store/rust-src-$version"
  [ -d "$source/lib" ] || micromamba create -y -q -p "$source" -c conda-forge "rust-src=$version"
  export RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT="$source/lib/rustlib/src/rust/library"
  target_flags+=(-Zbuild-std)
}
