#include <stdexcept>
#include <string_view>

#include "cli/messages.hpp"

namespace vkmr::cli {
namespace {

constexpr std::string_view kDecompress =
    "use -d (--decompress) to hash what is inside, or --chunk-size to hash the archive itself";
constexpr std::string_view kUnmarkedUtf16 = "this looks like UTF-16 without a byte order mark";

}  // namespace

SuspicionWords describe(Suspicion suspicion) {
  // A pipe from a decompressor would hide a cut archive, so none is advised.
  switch (suspicion) {
    case Suspicion::gzip:
      return {"this is gzip data", kDecompress};
    case Suspicion::zstd:
      return {"this is zstd data", kDecompress};
    case Suspicion::compressed_twice:
      return {"it holds another archive", "unpack the outer one first"};
    case Suspicion::xz:
      return {"this is xz data",
              "unpack it to a file first (`xz -dc`), or use --chunk-size without -d to hash the "
              "archive itself"};
    case Suspicion::bzip2:
      return {"this is bzip2 data",
              "unpack it to a file first (`bzip2 -dc`), or use --chunk-size without -d to hash the "
              "archive itself"};
    case Suspicion::zip:
      return {"this is a zip archive",
              "unpack it first, or use --chunk-size without -d to hash the archive itself"};
    case Suspicion::row_in_header:
      return {"a line that --header skips is a valid row",
              "if it has no header, leave that option out"};
    case Suspicion::untyped_addresses:
      return {"its addresses are hashed as text",
              "for their bytes, as a contract has them, use --types"};
    case Suspicion::lines_without_nuls:
      return {"it has line ends and no NUL", "leave out -z to hash its lines"};
    case Suspicion::nuls_without_lines:
      return {"it has NULs and no line end",
              "if they separate the records, use -z, and for binary data --chunk-size"};
    case Suspicion::unmarked_utf16le:
      return {kUnmarkedUtf16,
              "pipe it through `iconv -f UTF-16LE -t UTF-8`, or for binary data use --chunk-size"};
    case Suspicion::unmarked_utf16be:
      return {kUnmarkedUtf16,
              "pipe it through `iconv -f UTF-16BE -t UTF-8`, or for binary data use --chunk-size"};
    case Suspicion::appended_utf16:
      return {"UTF-16 seems to be appended to UTF-8, as by PowerShell's >>",
              "those lines are hashed as their bytes, so save it in one encoding"};
    case Suspicion::inner_byte_order_mark:
      return {"it has a byte order mark in mid-file, which is hashed as data",
              "if files were joined, give them to --concat instead"};
    case Suspicion::cr_line_ends:
      return {"its lines end in CR alone, which does not end a record",
              "pipe it through `tr '\\r' '\\n'`"};
    case Suspicion::binary:
      return {"this looks like binary data",
              "as lines, different files can share a root, so use --chunk-size for a root of its "
              "bytes"};
    case Suspicion::entry_bundle:
      return {"this looks like a log's tile, with a length before each entry",
              "neither lines nor --chunk-size give the log's root, so write the entries as lines "
              "of base64 for --input base64"};
    case Suspicion::hash_list:
      return {"this looks like a list of hashes, which are hashed again as text",
              "if they are the leaves use --input hash, or for Bitcoin's txids --input txid"};
    case Suspicion::hash_in_header:
      return {"a line that --header skips is a hash", "it is not in the root"};
    case Suspicion::block_json:
      return {"this looks like the JSON of a Bitcoin block", "--input txid gives the block's root"};
    case Suspicion::block:
      return {"this looks like a Bitcoin block",
              "--input block gives the block's root, and --chunk-size that of its bytes"};
    case Suspicion::stripped_block:
      return {"it has a witness commitment but no witnesses", "only the header's root was checked"};
  }
  throw std::logic_error("unknown suspicion");
}

}  // namespace vkmr::cli
