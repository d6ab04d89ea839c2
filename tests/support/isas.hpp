// The kernel sets that this CPU can test.
#pragma once

#include <spanheap/simd/isa.hpp>

#include <algorithm>
#include <iterator>
#include <vector>

namespace test {

inline std::vector<spanheap::isa> supported_isas() {
    std::vector<spanheap::isa> sets;
    std::copy_if(spanheap::all_isas.begin(), spanheap::all_isas.end(), std::back_inserter(sets),
                 spanheap::is_supported);
    return sets;
}

} // namespace test
