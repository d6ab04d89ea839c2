// The one linked structure of the heap.
#pragma once

#include <spanheap/core/config.hpp>

#include <atomic>

namespace spanheap::inline SPANHEAP_ABI::detail {

/// A lock-free stack of nodes with a `next` member. Nodes leave all at once or never, so ABA cannot arise.
template <class Sync, class Node>
class stack {
public:
    void push(Node& node) {
        Node* seen = top_.load(std::memory_order_relaxed);
        do {
            node.next = seen;
        } while (
            !top_.compare_exchange_weak(seen, &node, std::memory_order_release, std::memory_order_relaxed));
    }

    [[nodiscard]] Node* take_all() {
        return top() == nullptr ? nullptr : top_.exchange(nullptr, std::memory_order_acquire);
    }

    [[nodiscard]] Node* top() const { return top_.load(std::memory_order_acquire); }

private:
    typename Sync::template atomic<Node*> top_;
};

} // namespace spanheap::detail
