// The OpenGL side of gl::fences.
#include "gl/fences.hpp"

namespace gl {

fences::~fences() {
    for (const fence& each : pending_) {
        glDeleteSync(each.sync);
    }
}

void fences::signal(spanheap::ticket point) {
    pending_.push_back({glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0), point});
    glFlush(); // A fence that stays in the driver's queue never signals.
}

void fences::wait(spanheap::ticket point) {
    constexpr GLuint64 one_second = 1'000'000'000;
    while (completed_ < point && !pending_.empty()) {
        complete_oldest(one_second);
    }
}

spanheap::ticket fences::completed() {
    while (!pending_.empty() && complete_oldest(0)) {
    }
    return completed_;
}

bool fences::complete_oldest(GLuint64 timeout_ns) {
    const fence oldest = pending_.front();
    const GLenum status =
        oldest.sync == nullptr ? GL_WAIT_FAILED : glClientWaitSync(oldest.sync, 0, timeout_ns);
    if (status == GL_TIMEOUT_EXPIRED) {
        return false;
    }
    if (status == GL_WAIT_FAILED) {
        glFinish(); // The one other way to know that the GPU is past it.
    }
    glDeleteSync(oldest.sync);
    pending_.erase(pending_.begin());
    completed_ = oldest.point;
    return true;
}

} // namespace gl
