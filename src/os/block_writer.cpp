#include "os/block_writer.hpp"

#ifdef __linux__
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/uio.h>

#include <new>

#include "os/posix.hpp"
#endif

#include <vector>

namespace vkmr::os {
namespace {

using Pages = std::shared_ptr<std::uint8_t>;

#ifdef __linux__

bool takes_pages(const File& file) {
  // On the reading end of a pipe, vmsplice would read instead of failing.
  const int descriptor = descriptor_of(file);
  return ::fcntl(descriptor, F_GETPIPE_SZ) > 0 &&
         (::fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY;
}

/// Maps fresh pages. The heap would hand out pages again that a pipe may still be holding.
Pages new_pages(std::size_t size) {
  constexpr std::size_t kHugePage = BlockWriter::kBestBlockBytes;
  const std::size_t mapped = size + kHugePage;
  void* const mapping =
      ::mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();  // NOLINT(performance-no-int-to-ptr)

  void* aligned = mapping;
  std::size_t room = mapped;
  std::align(kHugePage, size, aligned, room);
  // Both calls are hints. If there are no huge pages, the second saves a fault for each page.
  ::madvise(aligned, size, MADV_HUGEPAGE);
#ifdef MADV_POPULATE_WRITE
  ::madvise(aligned, size, MADV_POPULATE_WRITE);
#endif
  return {static_cast<std::uint8_t*>(aligned), [=](std::uint8_t*) { ::munmap(mapping, mapped); }};
}

/// Returns the bytes that the pipe refused.
Bytes give_pages(const File& pipe, MutableBytes bytes) {
  const int descriptor = descriptor_of(pipe);
  while (!bytes.empty()) {
    const iovec piece{bytes.data(), bytes.size()};
    const ssize_t count = ::vmsplice(descriptor, &piece, 1, 0);
    if (count >= 0) {
      bytes = bytes.subspan(static_cast<std::size_t>(count));
    } else if (errno == EAGAIN) {
      wait_for(descriptor, POLLOUT, -1);
    } else if (errno != EINTR) {
      break;
    }
  }
  return bytes;
}

#else

bool takes_pages(const File& /*file*/) { return false; }

Pages new_pages(std::size_t size) {
  const auto owner = std::make_shared<std::vector<std::uint8_t>>(size);
  return {owner, owner->data()};
}

Bytes give_pages(const File& /*pipe*/, MutableBytes bytes) { return bytes; }

#endif

}  // namespace

BlockWriter::BlockWriter(const File& file, std::size_t block_bytes)
    : file_(file), block_bytes_(block_bytes), gives_pages_(takes_pages(file)) {
  file.widen_pipe();
}

MutableBytes BlockWriter::start_block() {
  if (gives_pages_) block_.reset();
  if (!block_) block_ = new_pages(block_bytes_);
  return {block_.get(), block_bytes_};
}

void BlockWriter::write_block(std::size_t size) {
  const MutableBytes bytes(block_.get(), size);
  const Bytes rest = gives_pages_ ? give_pages(file_, bytes) : bytes;
  // A plain write works where vmsplice is forbidden or missing, and reports any real fault.
  file_.write(rest);
  if (gives_pages_ && !rest.empty()) {
    block_.reset();
    gives_pages_ = false;
  }
}

}  // namespace vkmr::os
