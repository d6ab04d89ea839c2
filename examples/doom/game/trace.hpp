// The game's columns of the per-tic trace: enough of the state to show the first tic at which two engines
// part.
#pragma once

#include <string>
#include <string_view>

namespace doom {

class game;

/// With tabs between the names, and none at the end.
inline constexpr std::string_view trace_header =
    "tic\tstate\tmap\tleveltime\tx\ty\tz\tviewz\tangle\tmomx\tmomy\thealth\tarmor\tweapon\tammo_sum\tprnd\t"
    "mobjs\tkills\titems\tsecrets\tmobj_sum\tmobj_sum2\tsector_sum";

/// The values after the last tic, in the same form.
[[nodiscard]] std::string trace_row(const game& played);

} // namespace doom
