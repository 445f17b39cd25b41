// Publisher: turns its inputs into messages, and keeps an envelope for each record of attributes.

#include "base/byte_order_mark.hpp"
#include "core/policy.hpp"
#include "core/reading.hpp"
#include "keypolicy/parts.hpp"
#include "policy/record_table.hpp"
#include "pubsub/publisher/batch_writer.hpp"
#include "pubsub/publisher/budget.hpp"
#include "pubsub/publisher/current_key.hpp"
#include "pubsub/wire/endorsement.hpp"

namespace latcrypt::pubsub {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t kMostUses = std::uint64_t{1} << 20U;
constexpr auto kLongestEnvelopeLife = 1h;

const PublishOptions& checked(const PublishOptions& options) {
  if (options.envelope_life < 0s || options.envelope_life > kLongestEnvelopeLife)
    throw Error(Cause::request, "an envelope serves for 0 to 3600 seconds");
  if (options.signer) expect_signer(*options.signer);
  return options;
}

/// Stores what has been read so far before it waits for more. A file has a size, and keeps nobody waiting.
class FlushingSource final : public Source {
 public:
  FlushingSource(Source& source, BatchWriter& writer) : source_(source), writer_(writer) {}

  std::size_t read(ByteSpan buffer) override {
    if (source_.size_hint() == 0) writer_.flush();
    return source_.read(buffer);
  }
  [[nodiscard]] std::uint64_t size_hint() const override { return source_.size_hint(); }

 private:
  Source& source_;
  BatchWriter& writer_;
};

// In UTF-16 a line's end is more than its LF, so every message would be cut in the middle of a character.
std::string_view without_mark(std::string_view first_line) {
  if (starts_as_utf16(first_line)) throw Error(Cause::request, "this is UTF-16 text; save it as UTF-8");
  return first_line.substr(first_line.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

/// Calls take(line) for each line, without its LF.
template <class Take>
void for_each_line(Source& in, const Take& take) {
  SecretBytes buffer(std::size_t{1} << 20U);
  MemorySink begun;
  while (const std::size_t count = in.read(buffer)) {
    std::string_view text = text_of(ByteView(buffer).first(count));
    for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos;
         text.remove_prefix(end + 1)) {
      if (begun.bytes().empty()) {
        take(text.substr(0, end));
      } else {
        begun.write(bytes_of(text.substr(0, end)));
        take(text_of(std::exchange(begun, {}).bytes()));
      }
    }
    if (begun.bytes().size() + text.size() > kMaxMessageBytes) refuse_long_message();
    begun.write(bytes_of(text));
  }
  take(text_of(begun.bytes()));
}

}  // namespace

struct Publisher::State {
  State(Context& context, const PublicKey& handle, const Broker& broker, const PublishOptions& given)
      : engine(context.engine()),
        handle(handle),
        key(keypolicy::public_part(handle)),
        schema(handle.schema().state().schema),
        options(checked(given)),
        writer(context, broker, options.signer) {}

  const StoredEnvelope& envelope_for(const keypolicy::Record& record) {
    const auto now = WallClock::now();
    if (current.poll(now)) drop_envelopes();
    const auto is_spent = [&](const auto& entry) {
      const auto age = now - entry.second.made;
      return age < 0s || age >= options.envelope_life || entry.second.uses == kMostUses;
    };
    auto found = envelopes.find(record);
    if (found == envelopes.end() || is_spent(*found)) {
      // One sweep in each life meets an envelope at most twice, however many records are live.
      if (now < swept || now - swept >= options.envelope_life) {
        std::erase_if(envelopes, is_spent);
        swept = now;
      }
      found = envelopes.insert_or_assign(record, new_envelope(record)).first;
    }
    ++found->second.uses;
    return found->second;
  }

  // A revoked reader may hold the keys of these envelopes. Making them again is no fault of the attributes.
  void drop_envelopes() {
    envelopes.clear();
    budget.renew();
  }

  StoredEnvelope new_envelope(const keypolicy::Record& record) {
    if (WallClock::now() - budget_renewed >= 1min) {
      budget.renew();
      budget_renewed = WallClock::now();
    }
    if (!options.force) budget.spend(record);
    return writer.store_envelope(keypolicy::seal_envelopes(engine, current.key(), {&record, 1}).front());
  }

  void add(const keypolicy::Record& record, ByteView message) {
    if (message.size() > kMaxMessageBytes) refuse_long_message();
    if (message.size() <= kPieceBytes) return writer.add(envelope_for(record), message);
    MemorySource rest(message.subspan(kPieceBytes));
    writer.add_large(envelope_for(record), message.first(kPieceBytes), rest);
  }

  /// Calls take(record, text) for each valid row. `rejects` may be null.
  template <class Take>
  void for_each_row(const TableSettings& settings, Source& table, const policy::Warn& warn, Sink* rejects,
                    const Take& take) const {
    policy::RecordTable records(schema, table, warn, settings.state());
    std::string heading = records.is_json_lines() ? "" : records.header().text + "\n";
    for (table::Row row; records.next(row);) {
      keypolicy::Record record;
      try {
        record = records.record(row);
      } catch (const Error& error) {
        if (!options.skip_invalid) throw;
        if (rejects != nullptr) rejects->write(bytes_of(std::exchange(heading, {}) + row.text + "\n"));
        if (warn) warn(error.what() + std::string("; skipped"));
        continue;
      }
      take(record, row.text);
    }
  }

  void publish_rows(const TableSettings& settings, Source& table, Sink* rejects) {
    const auto warn = [&](const std::string& warning) {
      engine.log(LogLevel::warning, api::named(table.name(), warning));
    };
    stream(table, [&](Source& in) {
      for_each_row(
          settings, in, warn, rejects,
          [&](const keypolicy::Record& record, const std::string& text) { add(record, bytes_of(text)); });
    });
  }

  /// Calls read(source). What was read before a fault in the input is stored too.
  template <class Read>
  void stream(Source& in, const Read& read) {
    FlushingSource flushing(in, writer);
    api::WatchedSource watched(engine, "publishing", flushing);
    try {
      read(watched);
    } catch (const Error& error) {
      // A flush would only repeat the broker's refusal, or wait for it for another minute.
      if (error.cause() != Cause::unavailable) writer.flush();
      throw api::named(in.name(), error);
    }
    writer.flush();
  }

  api::Engine& engine;
  PublicKey handle;
  const keypolicy::PublicPart& key;
  const policy::Schema& schema;
  CurrentKey current{engine, handle};
  PublishOptions options;
  BatchWriter writer;
  std::map<keypolicy::Record, StoredEnvelope> envelopes;
  WallClock::time_point swept = WallClock::now();
  EnvelopeBudget budget{schema, key};
  WallClock::time_point budget_renewed = WallClock::now();
  SecretBytes first_piece = SecretBytes(kPieceBytes);
};

Publisher::Publisher(Context& context, const PublicKey& key, const Broker& broker,
                     const PublishOptions& options)
    : state_(std::make_unique<State>(context, key, broker, options)) {}

Publisher::~Publisher() = default;

void Publisher::publish(const std::vector<std::string>& attributes, Source& message) {
  const keypolicy::Record record = api::read_record(state_->engine, state_->schema, attributes);
  api::about(message.name(), [&] {
    if (message.size_hint() > kMaxMessageBytes) refuse_long_message();
    const ByteView first = ByteView(state_->first_piece).first(file::fill(message, state_->first_piece));
    if (first.size() < kPieceBytes) return state_->add(record, first);
    file::BufferedSource rest(message);
    if (rest.peek().empty()) return state_->add(record, first);
    state_->writer.add_large(state_->envelope_for(record), first, rest);
  });
}

void Publisher::publish_lines(const std::vector<std::string>& attributes, Source& lines) {
  const keypolicy::Record record = api::read_record(state_->engine, state_->schema, attributes);
  bool is_first = true;
  state_->stream(lines, [&](Source& in) {
    for_each_line(in, [&](std::string_view line) {
      if (std::exchange(is_first, false)) line = without_mark(line);
      if (line.ends_with('\r')) line.remove_suffix(1);
      if (!line.empty()) state_->add(record, bytes_of(line));
    });
  });
}

void Publisher::publish_table(Source& table) { publish_table({}, table); }

void Publisher::publish_table(const TableSettings& settings, Source& table) {
  state_->publish_rows(settings, table, nullptr);
}

void Publisher::publish_table(const TableSettings& settings, Source& table, Sink& rejects) {
  state_->publish_rows(settings, table, &rejects);
}

void Publisher::check_table(Source& table) const { check_table({}, table); }

void Publisher::check_table(const TableSettings& settings, Source& table) const {
  const PublishOptions& options = state_->options;
  EnvelopeBudget budget(state_->schema, state_->key);
  api::about(table.name(), [&] {
    state_->for_each_row(settings, table, /*warn=*/{}, /*rejects=*/nullptr,
                         [&](const auto& record, const std::string&) {
                           if (!options.force && (options.envelope_life == 0s || !budget.has_seen(record)))
                             budget.spend(record);
                         });
  });
}

void Publisher::update_key(const PublicKey& key) {
  if (state_->current.update(key)) state_->drop_envelopes();
}

void Publisher::follow_key(const std::string& path) { state_->current.follow(path); }

void Publisher::flush() { state_->writer.flush(); }
std::uint64_t Publisher::stored() const { return state_->writer.stored(); }

}  // namespace latcrypt::pubsub
