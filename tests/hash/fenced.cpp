#include "fenced.hpp"

#ifdef _WIN32
#include "os/win32.hpp"
#else
#include <sys/mman.h>
#include <unistd.h>
#endif

#include <new>
#include <random>

namespace vkmr::test {
namespace {

#ifdef _WIN32

std::size_t page_size() { return 4 * kKiB; }

void* reserve_pages(std::size_t size) {
  return VirtualAlloc(nullptr, size, MEM_RESERVE | MEM_COMMIT, PAGE_NOACCESS);
}

bool open_pages(MutableBytes pages, bool writable) {
  DWORD before = 0;
  return VirtualProtect(pages.data(), pages.size(), writable ? PAGE_READWRITE : PAGE_READONLY,
                        &before);
}

void release_pages(void* start, std::size_t /*size*/) { VirtualFree(start, 0, MEM_RELEASE); }

#else

std::size_t page_size() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

void* reserve_pages(std::size_t size) {
  void* const start = mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
  return start == MAP_FAILED ? nullptr : start;
}

bool open_pages(MutableBytes pages, bool writable) {
  return mprotect(pages.data(), pages.size(), writable ? PROT_READ | PROT_WRITE : PROT_READ) == 0;
}

void release_pages(void* start, std::size_t size) { munmap(start, size); }

#endif

void allow(MutableBytes pages, bool writable) {
  if (!pages.empty() && !open_pages(pages, writable)) throw std::bad_alloc();
}

}  // namespace

Fenced::Fenced(std::size_t size, Side side) {
  const std::size_t room = round_up(size, page_size());
  auto* const start = static_cast<std::uint8_t*>(reserve_pages(room + 2 * page_size()));
  if (start == nullptr) throw std::bad_alloc();
  room_ = {start + page_size(), room};
  bytes_ = side == Side::back ? room_.last(size) : room_.first(size);
  allow(room_, true);
  std::minstd_rand random(static_cast<std::uint32_t>(size));
  for (std::uint8_t& byte : bytes_) byte = static_cast<std::uint8_t>(random() >> 8);
}

Fenced::~Fenced() { release_pages(room_.data() - page_size(), room_.size() + 2 * page_size()); }

void Fenced::forbid_writing() const { allow(room_, false); }

}  // namespace vkmr::test
