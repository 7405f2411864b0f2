# shellcheck shell=bash
# Installs missing tools into a cache outside the checkout. tools.sh sources this file.

CACHE=${OTULAB_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/otulab}
RUST_VERSION=1.96.0
TRUNK_VERSION=0.21.14

# from_conda FOLDER PACKAGE…: installs the packages once, and puts them on the path.
from_conda() {
  local prefix=$CACHE/$1
  shift
  if [[ $(cat "$prefix/.packages" 2>/dev/null) != "$*" ]]; then
    say "Installing $* into $prefix"
    rm -rf "$prefix"
    micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
    echo "$*" >"$prefix/.packages"
  fi
  PATH=$prefix/bin:$PATH
}

# from_release PROGRAM VERSION ADDRESS: the same for a program in its makers' own .tar.gz archive.
# Fails if the archive cannot be downloaded, or if the program in it does not run on this machine.
from_release() {
  local root=$CACHE/$1-$2 archive program
  if [[ ! -x $root/bin/$1 ]]; then
    archive=$(mktemp -d)
    if curl --fail --silent --location --connect-timeout 5 "$3" | tar -xzf - -C "$archive" 2>/dev/null &&
      program=$(find "$archive" -type f -name "$1") && [[ $("$program" --version) == "$1 $2" ]]; then
      mkdir -p "$root/bin"
      mv "$program" "$root/bin"
    fi
    rm -rf "$archive"
  fi
  [[ -x $root/bin/$1 ]] && PATH=$root/bin:$PATH
}

# from_crate PROGRAM VERSION CRATE ARGUMENT…: the same for a program that Cargo builds.
from_crate() {
  local root=$CACHE/$1-$2
  if [[ ! -x $root/bin/$1 ]]; then
    say "Installing $1 $2 into $root. This takes some minutes, once."
    CARGO_PROFILE_DEV_DEBUG=false native_cargo install --locked --root "$root" --bin "$1" --version "$2" "${@:3}"
  fi
  PATH=$root/bin:$PATH
}

# from_system PACKAGE…: installs Debian packages, if this user may.
from_system() {
  local sudo=()
  has apt-get || return
  if ((EUID != 0)); then
    has sudo || return
    sudo=(sudo)
  fi
  say "Installing $* with apt-get"
  ${sudo[@]+"${sudo[@]}"} apt-get update -qq &&
    ${sudo[@]+"${sudo[@]}"} env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@" >&2
}

rust_builds_wasm() {
  local library
  library=$(rustc --print sysroot)/lib/rustlib
  [[ -d $library/$WASM && -d $library/src/rust/library ]]
}

# Puts on the path a Rust with the wasm32 target and its sources: the user's, else conda-forge's,
# else the user's completed by rustup.
need_wasm_rust() {
  has cargo || fail "OTU Lab needs Rust 1.95 or later: see https://rustup.rs"
  if rust_builds_wasm; then
    return
  elif has micromamba; then
    from_conda toolchain {rust,"rust-std-$WASM",rust-src}=$RUST_VERSION trunk=$TRUNK_VERSION
  elif has rustup; then
    rustup target add "$WASM"
    rustup component add rust-src clippy rustfmt
  else
    fail "This Rust lacks the $WASM target or rust-src. Install them, or rustup, or micromamba."
  fi
}

has_node() { node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' 2>/dev/null; }

need_node() {
  has_node && return
  has micromamba || fail "This needs Node.js 20 or later: see https://nodejs.org"
  from_conda node nodejs=22
}

# platform LIBC: this machine's name in the archives of Rust programs.
platform() {
  local processor
  processor=$(uname -m | sed s/arm64/aarch64/)
  if [[ $(uname) == Darwin ]]; then echo "$processor-apple-darwin"; else echo "$processor-unknown-linux-$1"; fi
}

# Puts Trunk and wasm-bindgen on the path. Each is compiled only if its makers' build cannot be had,
# and then without optimisation, which takes a fraction of the time.
need_site_tools() {
  [[ $(trunk --version 2>/dev/null) == "trunk ${TRUNK_VERSION%.*}."* ]] ||
    from_release trunk $TRUNK_VERSION \
      "https://github.com/trunk-rs/trunk/releases/download/v$TRUNK_VERSION/trunk-$(platform gnu).tar.gz" ||
    from_crate trunk $TRUNK_VERSION trunk --debug

  local version releases=https://github.com/wasm-bindgen/wasm-bindgen/releases/download
  version=$(awk -F '"' '$2 == "wasm-bindgen" && /^name/ { getline; print $2 }' Cargo.lock)
  # The crate's default feature is a TLS library, which only its test runner uses.
  [[ $(wasm-bindgen --version 2>/dev/null) == "wasm-bindgen $version" ]] ||
    from_release wasm-bindgen "$version" "$releases/$version/wasm-bindgen-$version-$(platform musl).tar.gz" ||
    from_crate wasm-bindgen "$version" wasm-bindgen-cli --debug --no-default-features
}
