#include "streams.hpp"

#include <algorithm>
#include <utility>

#include "latcrypt/overwrite.hpp"

namespace latcrypt::python {
namespace {

/// Up to this size, one more copy costs less than taking the GIL to allocate.
constexpr std::size_t kSmallOutput = std::size_t{1} << 20U;

std::uint8_t* data_of(PyObject* bytes) { return reinterpret_cast<std::uint8_t*>(PyBytes_AS_STRING(bytes)); }
std::size_t size_of(PyObject* bytes) { return static_cast<std::size_t>(PyBytes_GET_SIZE(bytes)); }

}  // namespace

std::string path_of(nb::handle path) {
  PyObject* encoded = nullptr;
  if (PyUnicode_FSConverter(path.ptr(), &encoded) == 0) throw nb::python_error();
  const auto bytes = nb::steal<nb::bytes>(encoded);
  return {bytes.c_str(), bytes.size()};
}

Input::Input(nb::handle given) {
  if (PyUnicode_Check(given.ptr())) {
    path_ = path_of(given);
  } else if (PyCallable_Check(given.ptr()) != 0) {
    function_ = given;
  } else {
    if (PyObject_GetBuffer(given.ptr(), &view_, PyBUF_SIMPLE) != 0) throw nb::python_error();
    unread_ = {static_cast<const std::uint8_t*>(view_.buf), static_cast<std::size_t>(view_.len)};
  }
}

Input::~Input() { PyBuffer_Release(&view_); }

Input& Input::open() {
  if (!path_) return *this;
  const Wait wait;
  file_.emplace(*path_);
  return *this;
}

std::size_t Input::read(ByteSpan buffer) {
  if (file_ || function_) {
    const Wait wait;
    return file_ ? file_->read(buffer) : read_function(buffer);
  }
  const std::size_t count = std::min(buffer.size(), unread_.size());
  std::copy_n(unread_.data(), count, buffer.data());
  unread_ = unread_.subspan(count);
  return count;
}

std::size_t Input::read_function(ByteSpan buffer) {
  std::size_t count = 0;
  with_gil([&] {
    PyObject* got = PyObject_CallFunction(function_.ptr(), "n", std::ssize(buffer));
    if (got == nullptr) return false;
    const bool fits = PyBytes_Check(got) && size_of(got) <= buffer.size();
    if (fits) {
      count = size_of(got);
      std::copy_n(data_of(got), count, buffer.data());
    }
    Py_DECREF(got);
    if (!fits) PyErr_SetString(PyExc_TypeError, "read(size) must return at most size bytes");
    return fits;
  });
  return count;
}

bool Input::seek_ahead(std::uint64_t count) {
  if (file_) return file_->seek_ahead(count);
  if (function_) return false;
  unread_ = unread_.subspan(std::min<std::uint64_t>(count, unread_.size()));
  return true;
}

std::uint64_t Input::size_hint() const {
  return file_ ? file_->size_hint() : static_cast<std::uint64_t>(view_.len);
}

FileSink open_file(const std::string& path, const FileOptions& options, std::string_view key_kind) {
  FileSink file(path, options);
  refuse_to_lose_secret(file, path, key_kind);
  return file;
}

Output::Output(const Target& given) {
  if (!given) return;
  if (PyUnicode_Check(given->ptr())) {
    path_ = path_of(*given);
  } else {
    function_ = *given;
  }
}

Output::~Output() {
  if (large_ == nullptr) return;
  wipe(data_of(large_), filled_);
  Py_DECREF(large_);
}

Output& Output::open(const FileOptions& options, std::string_view key_kind) {
  if (!path_) return *this;
  const Wait wait;
  file_.emplace(open_file(*path_, options, key_kind));
  return *this;
}

Output& Output::open(const Input& in) {
  open();
  if (file_ && in.file()) file_->refuse_to_replace(*in.file());
  expected_ = in.size_hint();
  return *this;
}

void Output::write(ByteView bytes) {
  if (bytes.empty()) return;
  if (file_) {
    const Wait wait;
    file_->write(bytes);
  } else if (function_) {
    const Wait wait;
    with_gil([&] {
      PyObject* copy = PyBytes_FromStringAndSize(text_of(bytes).data(), std::ssize(bytes));
      PyObject* result = copy == nullptr ? nullptr : PyObject_CallOneArg(function_.ptr(), copy);
      Py_XDECREF(copy);
      Py_XDECREF(result);
      return result != nullptr;
    });
  } else if (large_ == nullptr && small_.bytes().size() + bytes.size() <= kSmallOutput) {
    small_.write(bytes);
  } else {
    if (large_ == nullptr || filled_ + bytes.size() > size_of(large_)) grow(bytes.size());
    std::copy_n(bytes.data(), bytes.size(), data_of(large_) + filled_);
    filled_ += bytes.size();
  }
}

// Most outputs are about as long as their input. Pages that stay unused cost nothing, but a huge input may
// have a short output, so the first guess is bounded.
void Output::grow(std::size_t least) {
  const std::size_t used = large_ == nullptr ? small_.bytes().size() : filled_;
  const std::size_t guess = std::min<std::uint64_t>(expected_ + expected_ / 256, 256 * kSmallOutput);
  const auto size = static_cast<Py_ssize_t>(std::max(guess + 2 * kSmallOutput, 2 * (used + least)));
  const bool is_first = large_ == nullptr;
  with_gil([&] {
    if (!is_first) return _PyBytes_Resize(&large_, size) == 0;
    large_ = PyBytes_FromStringAndSize(nullptr, size);
    return large_ != nullptr;
  });
  if (!is_first) return;
  std::copy_n(small_.bytes().data(), used, data_of(large_));
  filled_ = used;
}

void Output::commit() {
  if (file_) file_->commit();
}

nb::object Output::result() {
  if (path_ || function_) return nb::none();
  if (large_ == nullptr) return nb::bytes(small_.bytes().data(), small_.bytes().size());
  if (_PyBytes_Resize(&large_, static_cast<Py_ssize_t>(filled_)) != 0) throw nb::python_error();
  return nb::steal(std::exchange(large_, nullptr));
}

}  // namespace latcrypt::python
