#!/usr/bin/env bats
# Programs that were written or compiled against release 0.1.0 keep working.
#
# released/ holds that release's headers and the symbols that its library exports. Never edit them.

load ../cli/helpers

RELEASED=$BATS_TEST_DIRNAME/released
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
