#pragma once

#include <cstdint>
#include <string_view>

#include "hash/digest.hpp"

/// The words by which stored proofs and states give their version and byte order.
namespace vkmr {

/// Throws InputError unless that version of a `noun` is from 1 to `known`.
void check_version(std::string_view noun, std::uint64_t found, std::uint64_t known);

std::string_view order_name(ByteOrder order);
/// Throws InputError for an unknown name.
ByteOrder order_named(std::string_view name);

}  // namespace vkmr
