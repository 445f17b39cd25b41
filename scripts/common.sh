# shellcheck shell=bash
# What the scripts share. Sourcing it sets $root, the checkout, and puts the binary on the PATH.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_folder=$root/build
python_venv=$root/build/python-venv
PATH=${LATCRYPT_BUILD:-$root/build}:$PATH

# install_packages NAME... installs those of the Debian packages that are missing.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not a Debian system. Going on as if these were installed: $*" >&2
    return
  fi
  local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  echo "Installing ${missing[*]}" >&2
  # One source that cannot be reached fails the update, though the others may have all that we need.
  "${apt[@]}" update >&2 || true
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
}

# Debian's package starts a service without JetStream, on the port that `latcrypt proxy --store` takes. A server
# that was there before us is left as it is.
install_broker() {
  ! PATH=$PATH:/usr/sbin command -v nats-server >/dev/null || return 0
  install_packages nats-server
  [[ -d /run/systemd/system ]] || return 0
  local stop=(systemctl disable --now nats-server)
  ((EUID == 0)) || stop=(sudo "${stop[@]}")
  "${stop[@]}" >&2 || true
}

# Debian 12 has an older age, and neither rage nor SOPS. Without these, their tests are skipped.
install_age_clients() {
  local folder=$root/build/age-clients
  [[ ! -x $folder/bin/sops ]] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "There is no micromamba, so the tests with conda-forge's age, rage and SOPS will be skipped." >&2
    return
  fi
  echo "Installing age, rage and go-sops in $folder" >&2
  micromamba create -y -q -p "$folder" -c conda-forge age rage go-sops >&2 ||
    echo "micromamba failed, so the tests with conda-forge's age, rage and SOPS will be skipped." >&2
}

install_dependencies() {
  install_packages g++ cmake ninja-build pkg-config libcli11-dev libspdlog-dev libfmt-dev nlohmann-json3-dev \
    libzstd-dev libgmp-dev libhwy-dev libssl-dev libutf8proc-dev libsvm-dev libnats-dev libarchive-dev
}

# configure [CMAKE_FLAG...] prepares $build_folder. A build that exists keeps its settings, but for these flags.
configure() {
  install_dependencies
  install_broker
  local first=()
  [[ -f $build_folder/CMakeCache.txt ]] || first=(-G Ninja -DLATCRYPT_TESTS=OFF)
  cmake -S "$root" -B "$build_folder" "${first[@]}" "$@" >&2
}

configure_with_tests() {
  install_packages catch2 bats libsvm-tools jq openssl time locales qemu-user zstd \
    abigail-tools acl age strace zsh groff-base dpkg-dev file \
    python3-numpy python3-cryptography python3-zstandard valgrind
  install_age_clients
  configure -DLATCRYPT_TESTS=ON "$@"
}

# Fills build/python-venv with the pinned packages that build and test the Python package.
prepare_python() {
  local pins=$root/tests/python/requirements.txt
  install_packages python3-dev python3-venv
  ! cmp -s "$pins" "$python_venv/requirements.txt" || return 0
  python3 -m venv --clear "$python_venv"
  "$python_venv/bin/pip" install --quiet --disable-pip-version-check --no-compile -r "$pins" >&2
  cp "$pins" "$python_venv"
}

configure_with_python() {
  prepare_python
  configure_with_tests -DLATCRYPT_PYTHON="$python_venv/bin/python" "$@"
}

prepare_lint() {
  install_packages git clang-format clang-tidy shellcheck python3-venv
  configure_with_python "$@"
}

# configure_sanitized address|thread [CMAKE_FLAG...] moves $build_folder to one for that sanitizer, and prepares it.
configure_sanitized() {
  install_packages clang libclang-rt-dev llvm
  build_folder=$root/build-$1
  CXX=clang++ configure_with_tests -DLATCRYPT_SANITIZE="$1" -DLATCRYPT_CUDA=OFF "${@:2}"
}

# build TARGET
build() {
  cmake --build "$build_folder" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "$1" >&2
}

# run_tests PATTERN [CTEST_FLAG...] runs the tests whose names match.
run_tests() {
  ctest --test-dir "$build_folder" --parallel "$(nproc)" --output-on-failure --no-tests=error -R "$@"
}

# Moves to an empty folder, which is removed on exit.
enter_scratch_folder() {
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  cd "$scratch" || exit
}

heading() {
  printf '\n%s\n' "$1"
}

# Prints a command as one would type it, then runs it.
show() {
  local word line='$'
  for word in "$@"; do
    if [[ $word == *' '* ]]; then line+=" '$word'"; else line+=" $word"; fi
  done
  echo "  $line"
  "$@"
}

# timed NAME COMMAND... appends the command's milliseconds to NAME.ms. It needs LC_ALL=C.
timed() {
  local start=${EPOCHREALTIME/./}
  "${@:2}"
  echo $(((${EPOCHREALTIME/./} - start) / 1000)) >>"$1.ms"
}

least() { sort -n "$1" | sed -n 1p; }
