#pragma once

#include <cstddef>
#include <string_view>

#include "file/buffered.hpp"
#include "latcrypt/stream.hpp"

// OpenSSL's base64 looks characters up in a table. Armored secret keys accept that: each byte passes once.
namespace latcrypt::file {

inline constexpr std::string_view kArmorBegin = "-----BEGIN LATCRYPT FILE-----";
inline constexpr std::string_view kArmorEnd = "-----END LATCRYPT FILE-----";

inline constexpr std::size_t kMaxBlanksBeforeArmor = 16384;

/// Skips a byte order mark, blank space and the BEGIN line, if the text starts with those. More blank space
/// than kMaxBlanksBeforeArmor gives Cause::request.
bool take_armor_begin(BufferedSource& text);

/// Decodes the armor that follows the BEGIN line. It reports its end only after a good END line.
class ArmorSource final : public Source {
 public:
  explicit ArmorSource(BufferedSource& text) : text_(text) {}
  std::size_t read(ByteSpan buffer) override;

 private:
  void decode_more();
  void gather_digits();
  void take_end_line();

  BufferedSource& text_;
  SecretBytes digits_;
  SecretBytes decoded_;
  std::size_t position_ = 0;
  bool padded_ = false;
  bool ended_ = false;
};

class ArmorSink final : public Sink {
 public:
  explicit ArmorSink(Sink& text);
  void write(ByteView bytes) override;
  void finish();

 private:
  void encode_line(ByteView bytes);
  void append(std::string_view line);

  Sink& text_;
  SecretBytes partial_line_;
  SecretBytes lines_;
};

}  // namespace latcrypt::file
