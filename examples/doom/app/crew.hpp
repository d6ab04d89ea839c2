// Threads that draw, behind an interface that a platform without them can still compile.
#pragma once

#include <functional>
#include <memory>

namespace doom {

class crew {
public:
    using job = std::function<void(int worker)>;

    crew() = default;
    crew(const crew&) = delete;
    crew& operator=(const crew&) = delete;
    virtual ~crew() = default;

    /// The calling thread included.
    [[nodiscard]] virtual int size() const = 0;
    /// Returns when each worker has run `work` once. The caller is worker 0.
    virtual void run(const job& work) = 0;
};

/// On a desktop only.
[[nodiscard]] std::unique_ptr<crew> start_threads(int size);

} // namespace doom
