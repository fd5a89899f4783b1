#pragma once

#include <cstdint>

#include "input/bytes/byte_stream.hpp"
#include "spec/spec.hpp"

namespace vkmr {

/// The spec's delimiter, or else the one of comma, semicolon and tab under which the first row is
/// valid. If none is, it returns the likeliest, so that reading the row explains what is wrong. It
/// only looks ahead in the stream. Throws InputError if the user has to choose.
char choose_delimiter(ByteStream& stream, const Spec& spec, std::uint64_t lines_before);

}  // namespace vkmr
