# shellcheck shell=bash
# The commands that the project's scripts share. Sourcing this file also moves to the root of the checkout.

cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit

# shellcheck disable=SC2034 # The scripts that source this file use it.
TARGET=${CARGO_TARGET_DIR:-$PWD/target}
WASM=wasm32-unknown-unknown
# The command line is built with the user's own Rust, whichever toolchain builds the site.
export NATIVE_PATH=${NATIVE_PATH:-$PATH}

has() { command -v "$1" >/dev/null; }
say() { printf '\n== %s\n' "$*" >&2; }
fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}
checksum() { if has sha256sum; then sha256sum; else shasum -a 256; fi | cut -c 1-16; }

source scripts/lib/install.sh

native_cargo() { env -u RUSTC_BOOTSTRAP PATH="$NATIVE_PATH" cargo "$@"; }

# Prepares the environment of the site's builds, which use three unstable flags. One builds a standard library
# with threads for the worker. One compiles only the functions that the page calls. The third leaves the file
# names and line numbers of panics out of the release, which makes it smaller.
use_wasm_rust() {
  need_wasm_rust
  export RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_PROFILE_HINT_MOSTLY_UNUSED=true
  export CARGO_UNSTABLE_PROFILE_RUSTFLAGS=true CARGO_PROFILE_SITE_RUSTFLAGS=-Zlocation-detail=none
  export CARGO_PROFILE_SITE_HINT_MOSTLY_UNUSED=true CARGO_PROFILE_SITE_WORKER_HINT_MOSTLY_UNUSED=false
}

# wasm_cargo COMMAND ARGUMENT…
wasm_cargo() { cargo "$1" --locked --target "$WASM" --no-default-features "${@:2}"; }

# build_worker PROFILE: builds the worker that goes with the page of this profile.
build_worker() {
  local flags="-C target-feature=+atomics,+bulk-memory,+simd128" argument
  # Less inlining of the functions that do not ask for it takes a tenth off the download.
  [[ $1 == draft ]] || flags+=" -C llvm-args=-inline-threshold=30"
  for argument in --shared-memory --import-memory --max-memory=4294967296 --keep-section=target_features \
    --export={__wasm_init_tls,__tls_size,__tls_align,__tls_base}; do
    flags+=" -C link-arg=$argument"
  done
  RUSTFLAGS=$flags wasm_cargo build -Z build-std=panic_abort,std --features worker --bin worker --profile "$1-worker"
}

# seal_site FOLDER: lists the files in FOLDER/build for the offline cache, and names that folder after
# their content, on disk and in index.html.
seal_site() (
  export LC_ALL=C
  cd "$1/build" || exit
  rm -f files.txt
  sed -E 's|"build-[0-9a-f]+/|"build/|g; /data-trunk/d; /<!--.*-->/d; /^ *$/d' ../index.html >page.html
  files=$(find . -type f | cut -c 3- | sort)
  # The program is cached before the examples.
  { grep -v '^examples/' <<<"$files" && grep '^examples/' <<<"$files"; } >files.txt
  name=build-$(printf '%s\nfiles.txt' "$files" | tr '\n' '\0' | xargs -0 cat | checksum)
  sed "s|\"build/|\"$name/|g" page.html >../index.html
  cp ../index.html page.html
  mv ../build "../$name"
)

# run_trunk COMMAND [--draft] ARGUMENT…
run_trunk() {
  local command=$1 profile=site mode=(--release --cargo-profile site)
  shift
  if [[ ${1:-} == --draft ]]; then
    profile=draft mode=(--cargo-profile draft)
    shift
  fi
  use_wasm_rust
  [[ $profile == draft || $command == serve ]] || need_node
  # Trunk reads the metadata of every platform's crates, and may not download them itself.
  cargo fetch --locked --quiet
  # The page and the worker each end in a long step on one core, so they are built side by side.
  # Trunk and its hook repeat these builds, and report their errors.
  build_worker $profile >/dev/null 2>&1 &
  wasm_cargo build --features app --bin app --profile $profile &
  need_site_tools
  wait
  # Trunk takes only "true" and "false" here.
  [[ -z ${NO_COLOR:-} ]] || export NO_COLOR=true
  exec trunk "$command" "${mode[@]}" "$@"
}
