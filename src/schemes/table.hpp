#pragma once

#include <span>
#include <string_view>

#include "tree/scheme.hpp"

namespace vkmr {

// Use these only for what belongs to one scheme alone, such as another program's proof format.
const Scheme& bitcoin_scheme();
const Scheme& rfc6962_scheme();
const Scheme& keccak_scheme();
const Scheme& openzeppelin_scheme();
const Scheme& uniswap_scheme();
const Scheme& bittorrent_scheme();
const Scheme& dmverity_scheme();
const Scheme& fsverity_scheme();

/// The default comes first.
std::span<const Scheme* const> all_schemes();
inline const Scheme& default_scheme() { return *all_schemes().front(); }

/// Throws InputError for an unknown name.
const Scheme& scheme_named(std::string_view name);

}  // namespace vkmr
