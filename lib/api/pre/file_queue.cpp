#include "api/pre/file_queue.hpp"

#include <algorithm>
#include <string>

#include "api/pre/ciphertext.hpp"

namespace latcrypt::api::pre {
namespace {

constexpr std::size_t kBatchBytes = std::size_t{8} << 20U;

void copy(const math::Packed& to, const math::Packed& from) {
  std::ranges::copy(from.c0, to.c0.begin());
  std::ranges::copy(from.c1, to.c1.begin());
}

// The reader has checked the sections against these hashes, so they need no second pass.
std::string section_hashes(const file::Reader& reader) { return reader.header()["sections"].canonical(); }

}  // namespace

FileQueue::FileQueue(Engine& engine, SecretKey key, const math::ReencryptOptions& options)
    : engine_(engine),
      handle_(std::move(key)),
      key_(as_reencryption_key(handle_)),
      options_(options),
      backend_(engine.backend(switch_work(key_.params(), 1))),
      expanded_(key_.on(backend_)) {}

std::size_t FileQueue::batch_size() const {
  const math::Params& params = key_.params();
  return kBatchBytes / (params.c0_bytes(kSeedBits) + params.c1_bytes() + file::BufferedSource::kCapacity);
}

void FileQueue::push(Source& in) {
  about(in.name(), [&] {
    auto file = std::make_unique<Pending>(engine_, in);
    const file::Value& header = file->reader.header();
    const Label label = Label::read(header);
    label.expect(Role::ciphertext);
    label.expect_from(key_.label);
    expect_file(label, header);
    file->hops = read_hops(header, params_of(label));
    key_.expect_reencryptable(label, file->hops);
    read_sections(file->reader, file->lattice.emplace(*backend_, key_.params(), 1, kSeedBits));
    files_.push_back(std::move(file));
  });
}

void FileQueue::pop(Sink& out) {
  if (files_.empty()) throw Error(Cause::request, "no file waits to be re-encrypted");
  if (files_.size() > 1 && !files_.front()->switched && !files_.front()->batch_failed) switch_waiting();
  const std::unique_ptr<Pending> file = std::move(files_.front());
  files_.pop_front();
  about(file->watched.name(), [&] { write(*file, out); });
}

// One value out of range fails a whole batch. Each file is then retried alone, so that only the bad one
// fails.
void FileQueue::switch_waiting() {
  try {
    const math::PackedBuffer batch(*backend_, key_.params(), files_.size(), kSeedBits);
    std::string inputs;
    for (std::size_t i = 0; i < files_.size(); ++i) {
      copy(batch.slice(i, 1), *files_[i]->lattice);
      inputs += section_hashes(files_[i]->reader);
    }
    math::reencrypt(batch, *expanded_, batch, key_.hop_coins(bytes_of(inputs)));
    for (std::size_t i = 0; i < files_.size(); ++i) {
      copy(*files_[i]->lattice, batch.slice(i, 1));
      files_[i]->switched = true;
    }
  } catch (const Error&) {
    for (const auto& file : files_) file->batch_failed = true;
  }
}

void FileQueue::write(Pending& file, Sink& out) const {
  if (!file.switched) {
    const Seed coins = key_.hop_coins(bytes_of(section_hashes(file.reader)));
    math::reencrypt(*file.lattice, *expanded_, *file.lattice, coins);
  }
  file::Writer writer(file.reader.header());
  writer.header().set("fingerprint", key_.recipient()).set("hops", file.hops + 1);
  add_sections(writer, *file.lattice);
  rewrite_ciphertext(writer, file.reader, out, options_.armor);
}

}  // namespace latcrypt::api::pre
