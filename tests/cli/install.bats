#!/usr/bin/env bats
# What `cmake --install` and CPack give, used from outside the checkout.

load helpers

BUILD=${LATCRYPT_BUILD:-$ROOT/build}

setting() {
  sed -n "s/^$1:[A-Z]*=//p" "$BUILD/CMakeCache.txt"
}

# It is installed under one name, through DESTDIR, and used under another. Naming the component keeps the build's
# install_manifest.txt, the record of a real installation, as it is.
setup_file() {
  export PREFIX="$BATS_FILE_TMPDIR/moved here"
  DESTDIR=$BATS_FILE_TMPDIR/stage cmake --install "$BUILD" --component latcrypt --prefix '/opt/first place'
  mv "$BATS_FILE_TMPDIR/stage/opt/first place" "$PREFIX"
  rmdir "$BATS_FILE_TMPDIR"/stage{/opt,}
  LIB=$PREFIX/$(setting CMAKE_INSTALL_LIBDIR)
  export LIB PKG_CONFIG_PATH=$LIB/pkgconfig
  unset LD_LIBRARY_PATH
}

# runs_main_job PREFIX, with no library from anywhere else.
runs_main_job() {
  ldd "$1/bin/latcrypt" | grep -F "liblatcrypt.so.0 => $1/"
  mkdir job
  ln -s "$ROOT/tests" job/tests
  blocks sh "$1/share/doc/latcrypt/README.md" | PATH=$1/bin:/usr/bin:/bin run_example job >printed
  grep -F ',Thailand,' printed
  [[ $(readlink "$1/bin/age-plugin-latcrypt") == latcrypt ]]
  examples_in_help age | PATH=$1/bin:/usr/bin:/bin run_example age | grep -x 'Salaries rise.'
}

search_path() {
  readelf --dynamic "$1" | sed -n 's/.*R\(UN\)\?PATH.*\[\(.*\)\]$/\2/p'
}

# programs PAGE NAME writes the page's C++ blocks to NAME1.cpp, NAME2.cpp and so on.
programs() {
  awk -v name="$2" '/^```/ { file = ($0 == "```cpp") ? name (++count) ".cpp" : ""; next } file { print >file }' "$1"
}

@test "the moved binary runs the main job" {
  runs_main_job "$PREFIX"
}

@test "no installed file leads back to the checkout, and no binary looks for libraries in the current folder" {
  run -1 grep -rIlF -e "$ROOT/" -e "$BUILD" -e 'first place' "$LIB"
  [[ $(search_path "$PREFIX/bin/latcrypt") =~ ^\$ORIGIN/[^:]+$ ]]
  [[ -z $(search_path "$LIB/liblatcrypt.so") ]]
  [[ :$(search_path "$BUILD/latcrypt"): != *::* ]]
}

@test "the library is versioned, and exports only what its headers declare" {
  readelf --dynamic "$LIB/liblatcrypt.so" | grep -F 'soname: [liblatcrypt.so.0]'
  nm --dynamic --defined-only --demangle --format=just-symbols "$LIB/liblatcrypt.so" |
    sed -E 's/^(vtable|typeinfo( name)?) for //; s/[[(].*//' >exported
  grep -x latcrypt::kpabe::encrypt exported
  grep -x latcrypt_decrypt exported
  run -1 grep -vE '^latcrypt(::|_)' exported
  # The headers name the hidden classes too, but only to point to them.
  run -1 grep -E '::(api|State)::' exported
  sed 's,//.*,,' "$PREFIX"/include/latcrypt{.h,/*.hpp} | grep -oE '\w+' | sort -u >declared
  run -1 grep -vxFf declared <(grep -oE '\w+' exported)
}

@test "each header compiles alone, and includes only its fellows and the standard library" {
  diff <(ls "$ROOT/lib/include/latcrypt") <(ls "$PREFIX/include/latcrypt")
  run -1 grep -vE '^#include (<[a-z_]+>|"latcrypt/[a-z_]+\.hpp")$' <(grep -h '^ *# *include' "$PREFIX"/include/latcrypt/*)
  for header in "$PREFIX"/include/latcrypt/*; do
    g++ -std=c++20 -Wall -Wextra -Wconversion -Wpedantic -Werror -fsyntax-only -I "$PREFIX/include" \
      -include "$header" -x c++ /dev/null
  done
}

@test "the first program builds as its page says, through pkg-config and through CMake" {
  mkdir outside
  programs "$ROOT/docs/library.md" library
  mv library1.cpp outside/first.cpp
  blocks cmake "$ROOT/docs/library.md" >outside/CMakeLists.txt
  # The shell splits what $(pkg-config) prints at every space, escaped or not.
  ln -s "$PREFIX" prefix
  blocks sh "$ROOT/docs/library.md" | CMAKE_GENERATOR=$(setting CMAKE_GENERATOR) CMAKE_PREFIX_PATH=$PREFIX \
    PKG_CONFIG_PATH=$PWD/prefix${PKG_CONFIG_PATH#"$PREFIX"} LD_LIBRARY_PATH=$LIB run_example outside >printed
  prints 2 grep -cx 'Roads are closed.' printed
  grep -F "latcrypt_DIR:PATH=$LIB/" outside/out/CMakeCache.txt
  latcrypt inspect outside/day.lc | grep kpabe
  prints "$(latcrypt --version | cut -d ' ' -f 2)" pkg-config --modversion latcrypt
}

@test "the C page's programs run as it says, and CMake links one in a project without C++" {
  mkdir outside
  blocks c "$ROOT/docs/c.md" >outside/first.c
  ln -s "$PREFIX" prefix
  blocks sh "$ROOT/docs/c.md" | PKG_CONFIG_PATH=$PWD/prefix${PKG_CONFIG_PATH#"$PREFIX"} LD_LIBRARY_PATH=$LIB \
    run_example outside >printed
  prints $'--- outside\nSalaries rise.\nhr,legal,note\ntrue,false,Raise' cat printed

  blocks cmake "$ROOT/docs/library.md" | sed 's/CXX/C/; s/first\.cpp/first.c/' >outside/CMakeLists.txt
  CMAKE_GENERATOR=$(setting CMAKE_GENERATOR) CMAKE_PREFIX_PATH=$PREFIX cmake -S outside -B out
  cmake --build out
  prints 'Salaries rise.' out/first
}

@test "every other C++ example builds and runs" {
  for page in "$ROOT"/docs/*.md; do programs "$page" "$(basename "$page" .md)"; done
  rm library1.cpp
  for program in *.cpp; do
    pkg-config --cflags --libs latcrypt | xargs g++ -std=c++20 -Wall -Wextra -Werror "$program" -o example
    LD_LIBRARY_PATH=$LIB ./example
  done
}

@test "the man page and the completions are where they are looked for" {
  latcrypt --generate man | cmp - "$PREFIX/share/man/man1/latcrypt.1"
  latcrypt --generate bash | cmp - "$PREFIX/share/bash-completion/completions/latcrypt"
  latcrypt --generate zsh | cmp - "$PREFIX/share/zsh/site-functions/_latcrypt"
}

@test "every link in the installed manual leads to a page and a heading" {
  cd "$PREFIX/share/doc/latcrypt"
  links=$(grep -roE --include='*.md' '\]\([^) :]+\)' .)
  for line in $links; do
    page=${line%%:*}
    IFS='#' read -r file anchor <<<"${line#*](}"
    target=$(dirname "$page")/${file%)}
    [[ -n $file ]] || target=$page
    [[ -e $target ]] || { echo "$line" && false; }
    [[ -z $anchor ]] || sed -nE '/^#+ /{ s/^#+ //; s/[^[:alnum:] _-]//g; y/ /-/; p }' "$target" |
      grep -ixF -e "${anchor%)}" >/dev/null || { echo "$line" && false; }
  done
}

@test "the Debian package names what it needs, and runs the main job" {
  command -v dpkg-deb || skip 'this is not a Debian system'
  before=$(cat "$BUILD/install_manifest.txt" || true)
  (umask 077 && cpack --config "$BUILD/CPackConfig.cmake" -B "$PWD")
  [[ $(cat "$BUILD/install_manifest.txt" || true) == "$before" ]]

  depends=$(dpkg-deb --field latcrypt_*.deb Depends)
  for package in libc6 libstdc++6 libssl libgmp libzstd libnats libsvm libfmt libutf8proc libarchive; do
    [[ $depends == *"$package"* ]]
  done
  [[ $depends != *nats-server* && $depends != *-dev* ]]
  dpkg-deb --field latcrypt_*.deb Suggests | grep nats-server

  dpkg-deb --contents latcrypt_*.deb >contents
  run -1 grep -vE '^([-d]rwxr-xr-x|-rw-r--r--|lrwxrwxrwx) root/root .* \./usr/' contents
  grep -F /usr/share/man/man1/latcrypt.1.gz contents
  grep -F /usr/share/zsh/vendor-completions/_latcrypt contents
  dpkg-deb --extract latcrypt_*.deb unpacked
  cc -std=c99 -Wall -Wextra -Wpedantic -Werror -fsyntax-only -x c unpacked/usr/include/latcrypt.h
  runs_main_job "$PWD/unpacked/usr"
}
