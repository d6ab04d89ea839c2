// A crew of standard threads, which sleep between frames.
#include "app/crew.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

namespace doom {
namespace {

class thread_crew final : public crew {
public:
    explicit thread_crew(int size) {
        for (int worker = 1; worker < size; ++worker) {
            threads_.emplace_back([this, worker](const std::stop_token& stop) {
                std::unique_lock lock{mutex_};
                while (posted_.wait(lock, stop, [this] { return next_ < count_; })) {
                    take_jobs(lock, worker);
                }
            });
        }
    }

    [[nodiscard]] int size() const override { return static_cast<int>(threads_.size()) + 1; }

    void run(int count, const job& work) override {
        std::unique_lock lock{mutex_};
        work_ = &work;
        next_ = 0;
        count_ = unfinished_ = count;
        posted_.notify_all();
        take_jobs(lock, 0);
        finished_.wait(lock, [this] { return unfinished_ == 0; });
    }

private:
    void take_jobs(std::unique_lock<std::mutex>& lock, int worker) {
        while (next_ < count_) {
            const int index = next_++;
            lock.unlock();
            (*work_)(worker, index);
            lock.lock();
            if (--unfinished_ == 0) {
                finished_.notify_one();
            }
        }
    }

    std::mutex mutex_;
    std::condition_variable_any posted_;
    std::condition_variable finished_;
    const job* work_ = nullptr;
    int next_ = 0;
    int count_ = 0;
    int unfinished_ = 0;
    /// Last, so that they stop first.
    std::vector<std::jthread> threads_;
};

} // namespace

std::unique_ptr<crew> start_threads(int size) {
    return std::make_unique<thread_crew>(size);
}

} // namespace doom
