#!/usr/bin/env bats
# Programs that were written or compiled against release 0.1.0 keep working.
#
# released/ holds that release's headers and the symbols that its library exports. Never edit them.
# promised.h holds the declarations of latcrypt.h. Add to it, and never change what it has.

load ../cli/helpers

RELEASED=$BATS_TEST_DIRNAME/released
PROMISED=$BATS_TEST_DIRNAME/promised.h
BUILD=${LATCRYPT_BUILD:-$ROOT/build}

# Prints a C++ file with a function for each released type, and for the result of each released function, which
# its symbol does not tell. abidiff then sees the whole interface, though the library has no debug information.
probe_source() {
  echo '#include <latcrypt/latcrypt.hpp>'
  sed 's/LATCRYPT_API //' "$RELEASED"/latcrypt/*.hpp | awk '
    /^namespace latcrypt/ { space = $2 }
    /^(struct|class|enum class) .*\{/ && previous !~ /^template/ {
      type = space "::" ($1 == "enum" ? $3 : $2)
      name = type
      gsub("::", "_", name)
      # The array makes the compiler describe the whole type.
      print "extern \"C\" void " name "(" type " (*)[1]) {}"
    }
    { previous = $0 }'
  # Constructors, destructors, vtables and type information have no result.
  grep -v -e '^_ZT' -e '[CD][012]E' "$RELEASED/symbols" | c++filt | sed -E '
    s/\[abi:cxx11\]//
    s/^([^(]*)\((.*)\)( const)?$/\1|\2/
    s/^([^|]*::[A-Z]\w*)::([^|]*)/&|std::declval<\1\&>().\2/
    s/^([^|]*)\|([^|]*)$/\1|\1|\2/' | awk -F '|' '{
      name = $1 "_" NR
      gsub(/[^[:alnum:]]+/, "_", name)
      print "template <class... A> auto call_" name "() -> std::decay_t<decltype(" $2 "(std::declval<A>()...))>*;"
      # The type becomes a part of the symbol.
      print "void result_of_" name "(decltype(call_" name "<" $3 ">())) {}"
    }'
}

# probe HEADERS OUTPUT
probe() {
  g++ -std=c++20 -g -femit-class-debug-always -shared -fPIC -I "$1" probe.cpp -o "$2"
}

# differences HEADERS prints how they differ from the released ones for a compiled program, and fails if they do.
differences() {
  probe "$1" new.so
  abidiff --no-default-suppression --no-added-syms --no-unreferenced-symbols --leaf-changes-only released.so new.so
}

# missing_symbols SYMBOLS prints those that the library does not export.
missing_symbols() {
  nm --dynamic --defined-only --format=just-symbols "$BUILD/liblatcrypt.so" >exported
  grep -vxFf exported "$1" | c++filt || true
}

# runs_with HEADERS builds the released program against them, and runs it with today's library.
runs_with() {
  g++ -std=c++20 -Wall -Wextra -Wconversion -Werror -I "$1" "$BATS_TEST_DIRNAME/released_program.cpp" \
    -L "$BUILD" -llatcrypt -o program
  LD_LIBRARY_PATH=$BUILD ./program
}

c_functions() {
  grep -oE '\blatcrypt_\w+\(' <(cc -E -P "$1") | tr -d '(' | sort -u
}

# c_probe HEADER OUTPUT makes a library with a function for the type of each promised one, and one for the flags.
c_probe() {
  { c_functions "$PROMISED" && echo latcrypt_flag; } | sed 's/.*/void probe_&(__typeof__(&)* unused) {}/' |
    cc -g -shared -fPIC -include "$1" -x c - -o "$2"
}

# c_differences HEADER prints how it differs from promised.h for a compiled program, and fails if it does.
c_differences() {
  c_probe "$PROMISED" promised.so
  c_probe "$1" new.so
  abidiff --no-default-suppression --redundant promised.so new.so
}

setup_file() {
  enter_fixtures
  probe_source >probe.cpp
  probe "$RELEASED" released.so
}

@test "the library exports every released symbol" {
  prints '' missing_symbols "$RELEASED/symbols"
  prints 'latcrypt::gone()' missing_symbols <(cat "$RELEASED/symbols" - <<<_ZN8latcrypt4goneEv)
}

@test "no released type, vtable or result has changed" {
  differences "$ROOT/lib/include"
}

@test "a grown struct, a field in padding, a changed vtable, a moved enumerator and another result are all found" {
  cp -r "$RELEASED" changed
  sed -i '/bool compress = false;/a long grown = 0;' changed/latcrypt/crypt.hpp
  sed -i '/bool skip_invalid = false;/a bool in_padding = false;' changed/latcrypt/pubsub.hpp
  sed -i '/virtual ~Sink/a virtual void flush() {}' changed/latcrypt/stream.hpp
  sed -i 's/automatic, csv, libsvm/automatic, libsvm, csv/' changed/latcrypt/ipfe.hpp
  sed -i 's/std::size_t bits()/int bits()/' changed/latcrypt/policy.hpp
  run ! differences changed
  for change in grown in_padding Sink::flush Format::csv Schema_bits; do
    [[ $output == *"$change"* ]] || { echo "$change was missed" && false; }
  done
}

@test "a program that was compiled against the released headers runs" {
  runs_with "$RELEASED"
}

@test "the same program compiles against today's headers, and runs" {
  runs_with "$ROOT/lib/include"
}

@test "latcrypt.h keeps every promised function, type and value, and has none that is not promised" {
  header=$ROOT/lib/include/latcrypt.h
  prints '' missing_symbols <(c_functions "$PROMISED")
  c_differences "$header"
  names() { cc -E -P "$1" | grep -oiE '\blatcrypt_\w+' | sort -u; }
  diff <(names "$PROMISED") <(names "$header")
}

@test "in latcrypt.h, a moved flag, a narrower parameter, another callback and swapped handles are all found" {
  for change in 's/SCORES = 1 << 13/SCORES = 1 << 20/' 's/uint64_t bytes);/uint32_t bytes);/' \
    's/void\* buffer, size_t size/size_t size, void* buffer/' \
    's/latcrypt_source\* rows,/latcrypt_sink* rows,/'; do
    sed "$change" "$PROMISED" >changed.h
    run ! c_differences changed.h
    [[ $output == *'Functions changes summary'* ]] || { echo "$change was missed" && false; }
  done
}
