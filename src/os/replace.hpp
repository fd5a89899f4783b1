#pragma once

#include <functional>
#include <optional>
#include <string>

#include "os/file.hpp"

/// Replacing a file whole or not at all. Failures throw InputError; the caller adds the name.
namespace vkmr::os {

enum class Durability { survives_power_loss, survives_crash };

/// Gives the same text for all paths that lead to the same name, which need not exist yet.
std::string canonical_path(const std::string& path);

inline bool lead_to_same_name(const std::string& one, const std::string& other) {
  return canonical_path(one) == canonical_path(other);
}

/// Where `path` leads, even if nothing is there yet: renaming over a symbolic link would replace
/// the link. Throws if it leads to anything but a regular file.
std::string replacement_target(const std::string& path);

/// Throws if the system can already tell that a rename over `target` would fail.
void check_replaceable(const std::string& target);

/// Removes the file of that name, if it has one.
struct TemporaryName {
  TemporaryName() = default;
  TemporaryName(const TemporaryName&) = delete;
  TemporaryName& operator=(const TemporaryName&) = delete;
  ~TemporaryName();

  std::string path;
};

/// New content for `target`, in its folder and with its owner and permissions, as far as this user
/// may give those. Unless it is installed, it leaves no trace.
class Draft {
 public:
  Draft(std::string target, Bytes content, Durability durability);

  /// The draft's file, until install(). Whoever writes more to it must flush that to disk.
  [[nodiscard]] const File& file() const { return *file_; }

  /// Takes the modification time of that version.
  void backdate(const FileVersion& version) const;
  /// Replaces the target with the draft. A WriterLock on the target then also covers this file.
  void install();

 private:
  std::string target_;
  Durability durability_;
  TemporaryName name_;
  std::optional<File> file_;
};

/// A second name for `target`, as a way back from replacing a file that is too large to copy.
class Backup {
 public:
  /// The target need not exist.
  explicit Backup(std::string target);

  /// Puts the old file back. That fails on a file system without hard links.
  void restore();

 private:
  std::string target_;
  TemporaryName name_;
  bool is_lost_ = false;
};

void remove_file(const std::string& path);

inline void replace_file(const std::string& path, Bytes content, Durability durability) {
  Draft(replacement_target(path), content, durability).install();
}

/// Keeps out other processes that want such a lock on a file, until it is dropped or the process
/// ends. On a file system without locks it keeps out nobody.
class WriterLock {
 public:
  /// Nothing if there is no such file. If another has the lock, this calls `before_waiting` once.
  static std::optional<WriterLock> acquire(const std::string& target,
                                           const std::function<void()>& before_waiting);

 private:
  explicit WriterLock(File file) : file_(std::move(file)) {}

  File file_;
};

}  // namespace vkmr::os
