#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "input/bytes/byte_stream.hpp"
#include "spec/spec.hpp"

namespace vkmr {

/// Whether the cell resembles a number, an address, an ENS name or another value, even a mistyped
/// one, more than it does the title of a column.
bool looks_like_data(std::string_view cell);

/// The first cell that looks like data, with `delimiter` or any usual one between the cells.
std::optional<std::string_view> data_in_line(std::string_view line, char delimiter);

/// Passes over the spec's header before typed rows. Returns the number of its lines, which is lower
/// if the input ends first. Throws InputError if a line may be a row, or is not text.
std::uint64_t skip_row_header(ByteStream& stream, const Spec& spec);

}  // namespace vkmr
