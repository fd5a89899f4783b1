// The peer in the benchmark `sizes`: the bitcoin root of a file's lines as a careful programmer
// would compute it with OpenSSL. It shares no code with vkmr.
//
// Usage: openssl_baseline FILE THREADS

// SHA256_Init is deprecated, and twice as fast for short messages as the EVP calls that replace it.
#define OPENSSL_SUPPRESS_DEPRECATED

#include <fcntl.h>
#include <openssl/sha.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string_view>
#include <thread>
#include <vector>

namespace {

using Hash = std::array<unsigned char, SHA256_DIGEST_LENGTH>;

Hash sha256d(const void* message, std::size_t size) {
  Hash hash;
  SHA256_CTX context;
  SHA256_Init(&context);
  SHA256_Update(&context, message, size);
  SHA256_Final(hash.data(), &context);
  SHA256_Init(&context);
  SHA256_Update(&context, hash.data(), hash.size());
  SHA256_Final(hash.data(), &context);
  return hash;
}

Hash node(const Hash& left, const Hash& right) {
  const std::array pair{left, right};
  return sha256d(pair.data(), sizeof pair);
}

/// The roots of the perfect subtrees over consecutive leaves.
class Stack {
 public:
  struct Entry {
    unsigned level;
    std::size_t index;
    Hash hash;
  };

  void push(Entry entry) {
    while (entry.index % 2 == 1 && !entries_.empty() && entries_.back().level == entry.level) {
      entry = {entry.level + 1, entry.index / 2, node(entries_.back().hash, entry.hash)};
      entries_.pop_back();
    }
    entries_.push_back(entry);
  }
  void append(const Stack& next) {
    for (const Entry& entry : next.entries_) push(entry);
  }
  [[nodiscard]] bool empty() const { return entries_.empty(); }

  Hash root() {
    while (entries_.size() > 1) {
      const Entry last = entries_.back();
      push({last.level, last.index + 1, last.hash});
    }
    return entries_.front().hash;
  }

 private:
  std::vector<Entry> entries_;
};

template <class Visit>
void for_each_line(std::string_view text, Visit visit) {
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    if (!line.empty()) visit(line);
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
}

void in_parallel(std::size_t count, const std::function<void(std::size_t)>& task) {
  std::vector<std::thread> threads;
  threads.reserve(count);
  for (std::size_t i = 0; i < count; ++i) threads.emplace_back(task, i);
  for (std::thread& thread : threads) thread.join();
}

Stack hash_lines(std::string_view text, std::size_t threads) {
  std::vector<std::string_view> parts;
  for (std::size_t left = threads; left > 0; --left) {
    const std::size_t end = text.find('\n', text.size() / left);
    parts.push_back(text.substr(0, end));
    text.remove_prefix(parts.back().size());
  }
  // Each part needs the number of lines before it. The last one's count is of no use.
  std::vector<std::size_t> firsts(threads);
  in_parallel(threads - 1, [&](std::size_t i) {
    std::size_t count = 0;
    for_each_line(parts[i], [&](std::string_view) { ++count; });
    firsts[i + 1] = count;
  });
  for (std::size_t i = 1; i < threads; ++i) firsts[i] += firsts[i - 1];

  std::vector<Stack> stacks(threads);
  in_parallel(threads, [&](std::size_t i) {
    Stack stack;
    std::size_t index = firsts[i];
    for_each_line(parts[i], [&](std::string_view line) {
      stack.push({0, index++, sha256d(line.data(), line.size())});
    });
    stacks[i] = stack;
  });
  Stack all;
  for (const Stack& stack : stacks) all.append(stack);
  return all;
}

int fail(const char* message) {
  std::fprintf(stderr, "openssl_baseline: %s\n", message);
  return 2;
}

}  // namespace

int main(int argc, char** argv) {
  const std::size_t threads = argc == 3 ? std::strtoul(argv[2], nullptr, 10) : 0;
  if (threads == 0) return fail("give a FILE and a number of THREADS");
  const int file = ::open(argv[1], O_RDONLY);
  struct stat status {};
  if (file < 0 || ::fstat(file, &status) != 0) return fail("cannot open the file");
  const auto size = static_cast<std::size_t>(status.st_size);
  void* const text = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  if (text == MAP_FAILED) return fail("cannot map the file");  // NOLINT(performance-no-int-to-ptr)

  Stack tree = hash_lines({static_cast<const char*>(text), size}, threads);
  if (tree.empty()) return fail("no records");
  for (const unsigned char byte : tree.root()) std::printf("%02x", byte);
  std::printf("\n");
  return 0;
}
