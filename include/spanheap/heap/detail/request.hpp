// A checked size and alignment, and the kind of block that serves them.
#pragma once

#include <spanheap/core/extremes.hpp>
#include <spanheap/core/result.hpp>
#include <spanheap/heap/detail/block.hpp>
#include <spanheap/heap/options.hpp>

#include <cstdint>

namespace spanheap::inline SPANHEAP_ABI::detail {

struct request {
    std::uint64_t size = 0;
    std::uint64_t alignment = 1;
    unsigned kind = block::exact_run; ///< A class whose every block will do, if there is one.

    [[nodiscard]] static constexpr result<request> check(std::uint64_t size,
                                                         std::uint64_t alignment) noexcept {
        if (size == 0 || size > max_request) {
            return errc::invalid_size;
        }
        if (alignment == 0 || alignment > max_request) {
            return errc::invalid_alignment;
        }
        // A class provides the power of two in the alignment, up to a page. The rest takes padding.
        const std::uint64_t provided = min_of(alignment & (~alignment + 1), page_size);
        const std::uint64_t padding = alignment - provided;
        const std::uint64_t last = ((size - 1) | (provided - 1)) + padding;
        const bool classed = last < largest_class_size && padding < max_of(page_size, size / 8);
        return request{size, alignment, classed ? class_reaching(last) : block::exact_run};
    }
};

} // namespace spanheap::detail
