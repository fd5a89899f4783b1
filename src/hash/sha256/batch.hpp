#pragma once

#include <cstring>
#include <string_view>

#include "hash/digest.hpp"
#include "hash/sha256/lanes.hpp"

// The constructions' batch functions, written once over a core that compresses kLanes messages
// side by side. There are two kinds of core, Sliced and Interleaved, with these static members:
//
//   State, Block                  a hash state and a message block for every lane
//   splat(state or block words)   the same in every lane
//   load(sources)                 a block from each lane's pointer or PartialBlock
//   edit<i>(block, keep, bits)    word i becomes (word & keep) | bits[lane]
//   put_digest(block, state)      the first eight words become the state
//   compress<content>(state, block)
//   compress_scheduled(state, round words)
//   copy_lane(to, from, lane)
//   store(state, digests)         to each lane's pointer
//   words(state, lane)
namespace vkmr::sha256 {

template <class Core>
class Batch {
 public:
  static constexpr Kernel kernel(std::string_view name, decltype(Kernel::stream) stream_function) {
    return {name,
            kLanes,
            {{{leaves<Construction::doubled>, pairs<Construction::doubled>},
              {leaves<Construction::prefixed>, pairs<Construction::prefixed>},
              {leaves<Construction::single>, pairs<Construction::single>}}},
            stream_function,
            streams};
  }

  static void stream(State& words, const std::uint8_t* blocks, std::size_t count) {
    static_assert(kLanes == 1);
    States state = Core::splat(words);
    for (; count > 0; --count, blocks += kBlockSize) Core::compress(state, Core::load(&blocks));
    words = Core::words(state, 0);
  }

 private:
  static constexpr std::size_t kLanes = Core::kLanes;
  using States = typename Core::State;
  using Blocks = typename Core::Block;
  static_assert(kLanes <= kMostLanes);

  static void streams(State* words, const std::uint8_t* const* blocks, std::size_t count) {
    States state = Core::splat(words[0]);
    for (std::size_t lane = 1; lane < kLanes; ++lane)
      Core::copy_lane(state, Core::splat(words[lane]), lane);
    States working = state;  // Never indexed by lane, so it can stay in registers.
    for (std::size_t index = 0; index < count; ++index) {
      const std::uint8_t* sources[kLanes];
      VKMR_UNROLL
      for (std::size_t lane = 0; lane < kLanes; ++lane)
        sources[lane] = blocks[lane] + index * kBlockSize;
      Core::compress(working, Core::load(sources));
    }
    state = working;
    for (std::size_t lane = 0; lane < kLanes; ++lane) words[lane] = Core::words(state, lane);
  }

  /// The padding of a 32-byte message, and of the last byte of a 65-byte one.
  static constexpr BlockWords kAfterDigest{0,          0, 0, 0, 0, 0, 0, 0,
                                           0x80000000, 0, 0, 0, 0, 0, 0, 256};
  static constexpr BlockWords kAfterNode{0x00800000, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 520};

  /// SHA-256 of the digests, which never leave the registers.
  VKMR_INLINE static States hash_again(const States& inner) {
    Blocks block = Core::splat(kAfterDigest);
    Core::put_digest(block, inner);
    States outer = Core::splat(kInitialState);
    Core::template compress<Content::mostly_padding>(outer, block);
    return outer;
  }

  /// A prefixed message is loaded from one byte early, and that byte is then replaced.
  VKMR_INLINE static void put_prefix(Blocks& block, std::uint8_t prefix) {
    std::uint32_t bits[kLanes];
    VKMR_UNROLL
    for (std::uint32_t& word : bits) word = std::uint32_t{prefix} << 24;
    Core::template edit<0>(block, 0x00ffffff, bits);
  }

  struct Messages {
    const std::uint8_t* buffer;
    std::uint32_t starts[kLanes];
    std::uint32_t sizes[kLanes];
  };

  VKMR_INLINE static std::uint32_t last_block(std::uint32_t size) {
    return static_cast<std::uint32_t>(padded_blocks(size) - 1);
  }

  VKMR_INLINE static Blocks whole_block(const Messages& messages, std::uint32_t index) {
    const std::uint8_t* sources[kLanes];
    VKMR_UNROLL
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      sources[lane] = messages.buffer + index * kBlockSize + messages.starts[lane];
    }
    return Core::load(sources);
  }

  /// Any block of the padded messages. A lane that has ended stays within its record's margin.
  VKMR_INLINE static Blocks padded_block(const Messages& messages, std::uint32_t index) {
    const auto begin = static_cast<std::uint32_t>(index * kBlockSize);
    const auto end = static_cast<std::uint32_t>(begin + kBlockSize);
    std::uint32_t starts[kLanes];
    std::uint32_t spares[kLanes];
    std::uint32_t bit_lengths[kLanes];
    VKMR_VECTORISE
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const std::uint32_t size = messages.sizes[lane];
      const std::uint32_t spare = end - (size < end ? size : end);
      starts[lane] = messages.starts[lane] + (size < begin ? size : begin);
      spares[lane] = spare < kMostSpare ? spare : kMostSpare;
      bit_lengths[lane] = spare > 8 ? 8 * size : 0;
    }
    PartialBlock sources[kLanes];
    VKMR_UNROLL
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      sources[lane] = {messages.buffer + starts[lane], spares[lane]};
    }
    Blocks block = Core::load(sources);
    Core::template edit<kBlockWords - 1>(block, ~0U, bit_lengths);
    return block;
  }

  /// Hashes messages of any lengths. `order` has an entry for each lane.
  template <Construction construction>
  VKMR_NO_INLINE static States hash_mixed(const std::uint8_t* buffer, const Extent* records,
                                          const std::uint32_t* order) {
    Messages messages;
    messages.buffer = buffer;
    VKMR_UNROLL
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const Extent& record = records[order[lane]];
      messages.starts[lane] = record.begin;
      messages.sizes[lane] = record.size() + prefix_size(construction);
    }

    std::uint32_t shortest = ~0U;
    std::uint32_t longest = 0;
    VKMR_VECTORISE
    for (const std::uint32_t size : messages.sizes) {
      shortest = size < shortest ? size : shortest;
      longest = size > longest ? size : longest;
    }
    const std::uint32_t first_end = last_block(shortest);
    const std::uint32_t last_end = last_block(longest);

    States state = Core::splat(kInitialState);
    States ended = state;
    for (std::uint32_t index = 0; index <= last_end; ++index) {
      // Padding may begin in the last block but one. Asking whether it does would be mispredicted.
      Blocks block =
          index + 1 < first_end ? whole_block(messages, index) : padded_block(messages, index);
      if (construction == Construction::prefixed && index == 0) put_prefix(block, kLeafPrefix);
      Core::compress(state, block);
      if (first_end != last_end && index >= first_end) [[unlikely]] {
        const States current = state;
        for (std::size_t lane = 0; lane < kLanes; ++lane) {
          if (last_block(messages.sizes[lane]) == index) Core::copy_lane(ended, current, lane);
        }
        if (index == last_end) state = ended;
      }
    }
    return state;
  }

  /// Hashes messages of one padding_class(), which is the usual case and needs little bookkeeping.
  /// Returns false if their classes differ. `order` has an entry for each lane.
  template <Construction construction>
  VKMR_INLINE static bool hash_alike(const std::uint8_t* buffer, const Extent* records,
                                     const std::uint32_t* order, States& state) {
    constexpr auto kSize = static_cast<std::uint32_t>(kBlockSize);
    const std::uint8_t* sources[kLanes];
    std::uint32_t sizes[kLanes];
    VKMR_UNROLL
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const Extent& record = records[order[lane]];
      sources[lane] = buffer + record.begin;
      sizes[lane] = record.size() + prefix_size(construction);
    }
    std::uint32_t differences = 0;
    VKMR_VECTORISE
    for (const std::uint32_t size : sizes)
      differences |= (size ^ sizes[0]) | ((size + 8) ^ (sizes[0] + 8));
    if (differences >= kBlockSize) return false;

    const std::uint32_t whole = sizes[0] / kSize;
    const std::uint32_t last = last_block(sizes[0]);
    state = Core::splat(kInitialState);
    for (std::uint32_t index = 0; index <= last; ++index) {
      Blocks block;
      if (index < whole) {
        block = Core::load(sources);
        VKMR_UNROLL
        for (const std::uint8_t*& source : sources) source += kBlockSize;
      } else if (index == whole) {
        PartialBlock tails[kLanes];
        VKMR_UNROLL
        for (std::size_t lane = 0; lane < kLanes; ++lane)
          tails[lane] = {sources[lane], kSize - sizes[lane] % kSize};
        block = Core::load(tails);
      } else {
        block = Core::splat(BlockWords{});
      }
      if (index == last) {
        std::uint32_t bit_lengths[kLanes];
        VKMR_VECTORISE
        for (std::size_t lane = 0; lane < kLanes; ++lane) bit_lengths[lane] = 8 * sizes[lane];
        Core::template edit<kBlockWords - 1>(block, ~0U, bit_lengths);
      }
      if (construction == Construction::prefixed && index == 0) put_prefix(block, kLeafPrefix);
      Core::compress(state, block);
    }
    return true;
  }

  template <Construction construction>
  static void leaves(const std::uint8_t* buffer, const Extent* records, const std::uint32_t* order,
                     std::size_t count, Digest* digests) {
    buffer -= prefix_size(construction);
    std::uint32_t last_group[kLanes];
    for (std::size_t first = 0; first < count; first += kLanes) {
      const std::uint32_t* group = order + first;
      if (count - first < kLanes) [[unlikely]] {
        // Lanes without a record of their own repeat one.
        for (std::size_t lane = 0; lane < kLanes; ++lane) {
          last_group[lane] = group[first + lane < count ? lane : 0];
        }
        group = last_group;
      }
      States state;
      if (!hash_alike<construction>(buffer, records, group, state)) [[unlikely]]
        state = hash_mixed<construction>(buffer, records, group);
      if constexpr (construction == Construction::doubled) state = hash_again(state);

      Digest* targets[kLanes];
      VKMR_UNROLL
      for (std::size_t lane = 0; lane < kLanes; ++lane) targets[lane] = digests + group[lane];
      Core::store(state, targets);
    }
  }

  /// Reads all the children, and if prefixed the byte before them, before it writes a parent.
  template <Construction construction>
  VKMR_INLINE static void hash_nodes(const Digest* children, Digest* parents) {
    const auto* const bytes = reinterpret_cast<const std::uint8_t*>(children);
    const std::uint8_t* sources[kLanes];
    Digest* targets[kLanes];
    VKMR_UNROLL
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      sources[lane] = bytes + lane * kBlockSize - prefix_size(construction);
      targets[lane] = parents + lane;
    }
    Blocks block = Core::load(sources);
    States state = Core::splat(kInitialState);
    if constexpr (construction != Construction::prefixed) {
      Core::compress(state, block);
      Core::compress_scheduled(state, kPaddingRounds);
      if constexpr (construction == Construction::doubled) state = hash_again(state);
    } else {
      std::uint32_t last_bytes[kLanes];
      VKMR_UNROLL
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        last_bytes[lane] = std::uint32_t{sources[lane][kBlockSize]} << 24;
      }
      put_prefix(block, kNodePrefix);
      Core::compress(state, block);
      block = Core::splat(kAfterNode);
      Core::template edit<0>(block, ~0U, last_bytes);
      Core::template compress<Content::mostly_padding>(state, block);
    }
    Core::store(state, targets);
  }

  template <Construction construction>
  static void pairs(const Digest* children, std::size_t count, Digest* parents) {
    Digest copy[1 + 2 * kLanes];
    for (std::size_t first = 0; first < count; first += kLanes) {
      // Digests have no margin, so a group that would read outside them is hashed in a copy.
      const std::size_t present = count - first < kLanes ? count - first : kLanes;
      const bool copied =
          present < kLanes || (construction == Construction::prefixed && first == 0);
      if (copied) [[unlikely]] {
        std::memset(copy, 0, sizeof(copy));
        std::memcpy(copy + 1, children + 2 * first, 2 * present * sizeof(Digest));
      }
      hash_nodes<construction>(copied ? copy + 1 : children + 2 * first,
                               copied ? copy : parents + first);
      if (copied) std::memcpy(parents + first, copy, present * sizeof(Digest));
    }
  }
};

}  // namespace vkmr::sha256
