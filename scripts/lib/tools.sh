# shellcheck shell=bash
# Finds the project's tools, and installs those that are missing into a cache outside the checkout.
# Scripts source this file, which also moves to the root of the checkout.

cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit

CACHE=${OTULAB_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/otulab}
TARGET=${CARGO_TARGET_DIR:-$PWD/target}
WASM=wasm32-unknown-unknown
RUST_VERSION=1.96.0
TRUNK_VERSION=0.21.14
# The command line is built with the user's own Rust, whichever toolchain builds the site.
export NATIVE_PATH=${NATIVE_PATH:-$PATH}

has() { command -v "$1" >/dev/null; }
say() { printf '\n== %s\n' "$*" >&2; }
fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

native_cargo() { PATH=$NATIVE_PATH cargo "$@"; }

# wasm_cargo COMMAND ARGUMENT…
wasm_cargo() { cargo "$1" --locked --target "$WASM" --no-default-features "${@:2}"; }

# Threads need a standard library with atomics, which only an unstable flag can build. It has a target
# folder of its own, so that it can be built while the page is.
threads_cargo() {
  local flags="-C target-feature=+atomics,+bulk-memory,+simd128" argument
  for argument in --shared-memory --import-memory --max-memory=4294967296 \
    --export={__wasm_init_tls,__tls_size,__tls_align,__tls_base}; do
    flags+=" -C link-arg=$argument"
  done
  RUSTC_BOOTSTRAP=1 RUSTFLAGS=$flags CARGO_TARGET_DIR=$TARGET/threads \
    wasm_cargo "$1" -Z build-std=panic_abort,std --features threads --bin worker "${@:2}"
}

threads_worker() { threads_cargo build --profile site --config profile.site.package.otulab.opt-level=3; }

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
    from_conda toolchain {rust,rust-std-$WASM,rust-src}=$RUST_VERSION trunk=$TRUNK_VERSION
  elif has rustup; then
    rustup target add "$WASM"
    rustup component add rust-src clippy rustfmt
  else
    fail "This Rust lacks the $WASM target or rust-src. Install them, or rustup, or micromamba."
  fi
}

# Puts on the path all that builds the site.
need_site_tools() {
  need_wasm_rust
  # Unoptimised, these two install in a fraction of the time, and take seconds on files of this size.
  # wasm-bindgen's default feature is a TLS library, which only its test runner uses.
  [[ $(trunk --version 2>/dev/null) == "trunk ${TRUNK_VERSION%.*}."* ]] ||
    from_crate trunk $TRUNK_VERSION trunk --debug

  local version
  version=$(awk -F '"' '$2 == "wasm-bindgen" && /^name/ { getline; print $2 }' Cargo.lock)
  [[ $(wasm-bindgen --version 2>/dev/null) == "wasm-bindgen $version" ]] ||
    from_crate wasm-bindgen "$version" wasm-bindgen-cli --debug --no-default-features
}

# run_trunk COMMAND [--draft] ARGUMENT…
run_trunk() {
  local command=$1 mode=(--release --cargo-profile site)
  shift
  if [[ ${1:-} == --draft ]]; then
    mode=(--cargo-profile draft)
    shift
  fi
  need_wasm_rust
  # Trunk reads the metadata of every platform's crates, and may not download them itself.
  cargo fetch --locked --quiet
  # Each build ends in minutes of work for one core, so they start together, beside that of the tools. Trunk
  # and its hook wait for them, and report their errors.
  if [[ ${mode[0]} == --release ]]; then
    threads_worker >/dev/null 2>&1 &
    if [[ $command == serve ]]; then
      wasm_cargo build --profile site --features app,worker --bin app --bin worker &
    fi
  fi
  need_site_tools
  export OTULAB_TRUNK_COMMAND=$command
  # Trunk takes only "true" and "false" here.
  [[ -z ${NO_COLOR:-} ]] || export NO_COLOR=true
  exec trunk "$command" "${mode[@]}" "$@"
}
