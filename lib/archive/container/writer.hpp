#pragma once

#include <cstdint>
#include <memory>

#include "archive/container/settings.hpp"
#include "core/engine.hpp"
#include "core/label.hpp"
#include "latcrypt/keys.hpp"
#include "latcrypt/stream.hpp"
#include "policy/record.hpp"

namespace latcrypt::archive {

/// A file numbers its envelopes from 0, one for each distinct record.
using EnvelopeId = std::uint32_t;

/// Writes a sequence of items, each of any length and under its own attributes, in bounded memory and without
/// seeking. As a Sink it appends to the item that was begun last.
///
/// Nothing reaches `out` until some megabytes of items have come, or finish() is called.
class Writer final : public Sink {
 public:
  /// `kind` is sealed_table or sealed_tree. Throws Cause::request unless the key is of a key-policy scheme.
  Writer(api::Engine& engine, const PublicKey& key, api::Kind kind, const api::SealFields& settings,
         Sink& out);
  ~Writer() override;

  /// Equal records get the same id, and a new one gets the next. No lattice work is done yet, so a caller
  /// that knows its records ahead should announce them all. Throws Reason::too_many_envelopes past the
  /// budget.
  EnvelopeId envelope_for(const policy::Record& record);

  /// Ends the current item, and starts an empty one.
  void begin(EnvelopeId envelope);
  void write(ByteView bytes) override;

  /// Completes the file. Throws Cause::request if it has no envelope, since nobody could open it.
  void finish();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace latcrypt::archive
