#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "latcrypt/context.hpp"
#include "latcrypt/crypt.hpp"
#include "latcrypt/export.hpp"
#include "latcrypt/handle.hpp"
#include "latcrypt/keys.hpp"
#include "latcrypt/stream.hpp"

namespace latcrypt::api {
struct ModelState;
}

/// Inner-product functional encryption: a key reveals chosen inner products of encrypted rows, or a support
/// vector machine's predictions. With a key for vectors, latcrypt::decrypt() writes the products as CSV: a
/// line for each row, and a column for each vector.
///
/// Anyone can alter these ciphertexts: their checksums find damage, but not forgery.
namespace latcrypt::ipfe {

/// The values that an entry may take. Both are decimal numbers, such as "16" or "0.001".
struct Range {
  /// The bound on absolute values.
  std::string max{};
  /// Values are rounded to its multiples, ties to even. If it is empty, they must be whole numbers.
  std::string step{};
};

/// For rows x and vectors y.
struct Shape {
  std::size_t length = 0;
  Range x{};
  Range y{};
};

/// What LIBSVM's svm-train writes, with any kernel but a precomputed one.
class LATCRYPT_API Model : public Handle<api::ModelState> {
 public:
  using Handle::Handle;

  /// Throws Cause::request for any other text.
  static Model load(Source& in);
};

struct ModelOptions {
  /// If it is 0, the length ends with the model's last feature.
  std::size_t length = 0;
  /// If `max` is empty, it is the largest entry of a support vector, rounded up to a whole number.
  Range x{};
};

enum class Format { automatic, csv, libsvm };

/// How rows or vectors are written. LIBSVM's labels are dropped, and so are lines of text above a CSV table.
struct TableOptions {
  Format format = Format::automatic;
  /// The table is CSV, and has a header even if that looks like numbers.
  bool header = false;
};

/// The CSV column, from 1, that holds labels or names, and is left out; or 0 if every column is data. If it
/// is not given, a table wider than a model loses the columns that its header calls label, target or id. If
/// that is still wider, encrypt() and classify() log a warning.
using LabelColumn = std::optional<std::size_t>;

struct ClassifyOptions {
  /// Writes decision values in place of labels, between commas and in LIBSVM's order of the pairs of classes.
  bool scores = false;
};

/// What a key tells its holder about each row.
struct Disclosure {
  std::size_t vectors = 0;
  /// The dimension of their span. If it equals `length`, the key gives away whole rows.
  std::size_t rank = 0;
  std::size_t length = 0;
  /// Whether it also reveals the sum of the row's squares, as an RBF kernel needs.
  bool norm = false;
  /// For a model: the most by which a decision value differs from LIBSVM's on the rounded row.
  std::optional<double> score_error{};
};

/// Makes an authority, with parameters that suit the shape.
LATCRYPT_API KeyPair setup(Context& context, const Shape& shape);
/// The same, with the length and the precision that a model needs. Rows may have features that it never saw.
LATCRYPT_API KeyPair setup(Context& context, const Model& model, const ModelOptions& options = {});

/// A key for the vectors of a table, one in each row.
LATCRYPT_API SecretKey keygen(Context& context, const SecretKey& master, Source& vectors,
                              const TableOptions& table = {});
LATCRYPT_API SecretKey keygen(Context& context, const SecretKey& master, Source& vectors,
                              const TableOptions& table, LabelColumn label);
/// A key for classify(), which carries what that needs of the model. Throws Cause::request unless the
/// authority has room for the model, with decision values within 0.0001 of LIBSVM's.
LATCRYPT_API SecretKey keygen(Context& context, const SecretKey& master, const Model& model);

LATCRYPT_API Disclosure disclosure(const SecretKey& key);

/// Streams: memory does not grow with the number of rows. A bad row gives Cause::request, perhaps after part
/// of the ciphertext was written. `options.compress` is refused.
LATCRYPT_API void encrypt(Context& context, const PublicKey& key, Source& rows, Sink& out,
                          const TableOptions& table = {}, const EncryptOptions& options = {});
LATCRYPT_API void encrypt(Context& context, const PublicKey& key, Source& rows, Sink& out,
                          const TableOptions& table, const EncryptOptions& options, LabelColumn label);

/// Writes a line for each row, as svm-predict does. It fails as latcrypt::decrypt() does.
LATCRYPT_API void classify(Context& context, const SecretKey& key, Source& in, Sink& out,
                           const ClassifyOptions& options = {});

}  // namespace latcrypt::ipfe
