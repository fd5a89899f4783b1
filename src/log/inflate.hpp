#pragma once

#include "base/bytes.hpp"
#include "log/log_files.hpp"

namespace vkmr {

bool is_gzipped(Bytes bytes);

/// Throws InputError for damage, and LargeFileError for a result of more than `limit` bytes.
void inflate_whole(Bytes gzipped, std::size_t limit, FileBuffer& into);

}  // namespace vkmr
