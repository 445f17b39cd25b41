#include "compact_files/evaluators.hpp"

#include <algorithm>

#include "compact_files/ciphertext.hpp"
#include "compact_files/params.hpp"
#include "file/fields.hpp"

namespace latcrypt::compact::files {
namespace {

class Selector final : public keypolicy::RegisteredEvaluator {
 public:
  Selector(const Params& params, Program program, std::optional<Serial> serial)
      : params_(params), program_(std::move(program)), serial_(serial) {}

  [[nodiscard]] const Program& program() const { return program_; }

  [[nodiscard]] bool admits(const keypolicy::EnvelopeHeader& envelope) const override {
    return program_.select(WireList::decode(envelope.wires), serial_).has_value();
  }

  keypolicy::Draft evaluate(api::Engine& engine, file::Reader& reader) const override {
    WireList list = read_list(reader);
    const std::optional<Sent> kept = program_.select(list, serial_);
    if (!kept) throw Error(Cause::denied, "its attributes do not satisfy the policy");
    const auto backend = engine.backend({});
    const auto sections =
        std::make_shared<Sections>(read_up_to_wires(std::move(list), reader, params_, /*evaluated=*/false));
    read_wires(*sections, reader, *backend, params_);

    const std::size_t size = params_.wire_bytes();
    Buffer wires =
        backend->allocate_host(static_cast<std::size_t>(std::count(kept->begin(), kept->end(), true)) * size);
    auto out = wires.bytes().begin();
    for (std::size_t i = 0; i < kept->size(); ++i) {
      if ((*kept)[i]) out = std::ranges::copy(sections->wires.bytes().subspan(i * size, size), out).out;
    }
    sections->wires = std::move(wires);
    sections->sent = *kept;
    return draft_of(reader.header(), sections, /*evaluated=*/true);
  }

 private:
  Params params_;
  Program program_;
  std::optional<Serial> serial_;
};

class StoredPlan final : public api::PlanState, public keypolicy::PlanPart {
 public:
  StoredPlan(const api::Label& key, const Params& params, Program program)
      : selector_(params, std::move(program), std::nullopt) {
    label = key.as(api::Kind::plan);
  }

  void write(file::Writer& writer) const override { selector_.program().write(writer); }
  void describe(file::Value& report) const override { selector_.program().describe(report); }
  [[nodiscard]] bool admits(const keypolicy::EnvelopeHeader& envelope) const override {
    return selector_.admits(envelope);
  }
  keypolicy::Draft evaluate(api::Engine& engine, file::Reader& reader) const override {
    return selector_.evaluate(engine, reader);
  }

 private:
  Selector selector_;
};

}  // namespace

std::unique_ptr<keypolicy::RegisteredEvaluator> make_evaluator(const Params& params, Program program,
                                                               std::optional<Serial> serial) {
  return std::make_unique<Selector>(params, std::move(program), serial);
}

Bytes encode_registration(Serial serial, const Program& program) {
  Bytes bytes;
  file::FieldWriter(bytes).number(serial).raw(program.encode());
  return bytes;
}

std::unique_ptr<keypolicy::RegisteredEvaluator> accept(const keypolicy::Registration& registration) {
  const Params params = read_params(file::Value::parse(registration.params));
  file::FieldReader in(registration.policy);
  const auto serial = in.number<Serial>();
  if (serial >= kSerials) file::malformed();
  return make_evaluator(params, Program::decode(in.rest(), params), serial);
}

Plan make_plan(const api::Label& key, const Params& params, Program program) {
  return Plan(std::make_shared<StoredPlan>(key, params, std::move(program)));
}

std::shared_ptr<api::PlanState> read_plan(const api::Label& label, file::Reader& reader) {
  const Params params = read_params(label.params);
  return std::make_shared<StoredPlan>(label, params, Program::read(reader, params));
}

}  // namespace latcrypt::compact::files
