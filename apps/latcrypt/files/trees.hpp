#pragma once

#include <span>

#include "files/batch.hpp"
#include "latcrypt/tree.hpp"

/// What encrypt, decrypt and list do with sealed folders.
namespace latcrypt::cli {

inline constexpr Flag kTree{"--tree", "DIR",
                            "Seal this folder as one file, in which each key opens its own\n"
                            "files (key-policy schemes)"};
inline constexpr Flag kLabels{"--labels", "FILE",
                              "With --tree: a table of attributes, whose column 'path' has a\n"
                              "file, a folder or a glob. Later rows override earlier ones"};
inline constexpr Flag kAllowUnmatched{"--allow-unmatched", "", "Only warn of a label that matches nothing"};
inline constexpr Flag kOnly{"--only", "GLOB", "Of a sealed folder: only these paths. Repeats", true};
inline constexpr Flag kReplaceFiles =
    kForce.with_help("Let a sealed folder's files replace those in --output-dir");

inline constexpr std::string_view kTreeKind = "sealed-tree";

/// Runs `encrypt --tree`.
void seal_tree(Session& session, const archive::SealSettings& settings);

/// Returns what --only says.
tree::Filter tree_filter(const Arguments& args);

/// This reads a stream's header, and then gives the stream from its start.
class SniffedSource final : public SeekableSource {
 public:
  explicit SniffedSource(FileSource& in);

  [[nodiscard]] bool is_tree() const { return kind_ == kTreeKind; }
  [[nodiscard]] bool is_sealed() const { return kind_.starts_with("sealed-"); }
  std::size_t read(ByteSpan buffer) override;
  bool seek_ahead(std::uint64_t count) override;
  [[nodiscard]] std::string name() const override { return in_.name(); }
  [[nodiscard]] std::uint64_t size_hint() const override { return in_.size_hint(); }

 private:
  FileSource& in_;
  SecretBytes start_;
  std::size_t position_ = 0;
  bool is_sniffing_ = true;
  std::string kind_;
};

/// Under --output-dir, takes the sealed folders out of the batch and restores them. A stream must be read to
/// know, so one that holds something else goes to `otherwise`.
void restore_trees(Session& session, Batch& batch, std::span<const SecretKey> keys,
                   const archive::OpenSettings& settings, const tree::Filter& filter,
                   const Transform& otherwise);

}  // namespace latcrypt::cli
