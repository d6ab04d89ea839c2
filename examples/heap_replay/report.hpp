// The three ways to show a replay's outcome. None holds any text of the trace.
#pragma once

#include "replay.hpp"

#include <iosfwd>

namespace heap_replay {

void write_summary(std::ostream& out, const outcome& played);
void write_json(std::ostream& out, const outcome& played);

/// A bar for each chunk that holds a slice, at the peak and at the end.
void write_svg(std::ostream& out, const outcome& played);

} // namespace heap_replay
