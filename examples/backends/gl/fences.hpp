// OpenGL sync objects as a heap's tickets.
#pragma once

#include <spanheap/heap/slice.hpp>

#include <epoxy/gl.h>

#include <vector>

namespace gl {

/// For the thread on which the context is current.
class fences {
public:
    fences() = default;
    fences(const fences&) = delete;
    ~fences();

    /// `point` completes when the GPU has finished all commands so far. Each is higher than the one before.
    void signal(spanheap::ticket point);
    /// Blocks until a ticket that was signalled has completed.
    void wait(spanheap::ticket point);
    /// The highest completed ticket. It never blocks.
    [[nodiscard]] spanheap::ticket completed();

private:
    struct fence {
        GLsync sync;
        spanheap::ticket point;
    };

    bool complete_oldest(GLuint64 timeout_ns);

    std::vector<fence> pending_;
    spanheap::ticket completed_ = 0;
};

} // namespace gl
