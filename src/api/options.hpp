#pragma once

#include <cstddef>

#include "job/run/engine_pool.hpp"
#include "job/run/growing_tree.hpp"
#include "proof/verifier.hpp"
#include "vkmr.h"

// From the structs of vkmr.h to the types of job/. The functions throw InputError.

namespace vkmr::api {

// Where each struct ended in the first release. These never change.
constexpr std::size_t kFirstContextOptions = offsetof(vkmr_context_options, device) + sizeof(void*);
constexpr std::size_t kFirstTreeOptions = offsetof(vkmr_tree_options, state) + sizeof(void*);
constexpr std::size_t kFirstTrusted = offsetof(vkmr_trusted, input) + sizeof(void*);

EngineChoice choice_in(const vkmr_context_options& options);
GivenWords words_in(const char* spec);
TreeStart start_in(const vkmr_tree_options& options);
Trusted trusted_in(const vkmr_trusted& given);

}  // namespace vkmr::api
