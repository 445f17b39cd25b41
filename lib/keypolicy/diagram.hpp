#pragma once

#include <cstddef>

#include "file/container.hpp"
#include "policy/diagram.hpp"

// A policy's nameless diagram, as keys and plans store it.
namespace latcrypt::keypolicy {

/// The same for every spelling of one function.
Digest policy_id(const policy::Diagram& diagram);

void write_diagram(file::Writer& writer, const policy::Diagram& diagram);
policy::Diagram read_diagram(file::Reader& reader, std::size_t wires);
void describe_diagram(const policy::Diagram& diagram, file::Value& report);

}  // namespace latcrypt::keypolicy
