// The owners of the heap's own memory. Unlike the standard containers, they can fail without throwing.
#pragma once

#include <spanheap/heap/detail/size_classes.hpp>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>
#include <span>
#include <utility>

namespace spanheap::inline SPANHEAP_ABI::detail {

/// Bytes at a multiple of a power of two, or null. The start of the whole block is kept just before them.
template <class Sync>
[[nodiscard]] void* allocate_aligned(std::uint64_t size, std::size_t alignment = cache_line) {
    const std::uint64_t padded = size + alignment + sizeof(void*);
    void* const whole = Sync::allocate(
        static_cast<std::size_t>(padded > size && padded < PTRDIFF_MAX ? padded : PTRDIFF_MAX));
    if (whole == nullptr) {
        return nullptr;
    }
    std::byte* start = static_cast<std::byte*>(whole) + sizeof whole;
    start += (alignment - reinterpret_cast<std::uintptr_t>(start) % alignment) % alignment;
    std::memcpy(start - sizeof whole, static_cast<const void*>(&whole), sizeof whole);
    return start;
}

template <class Sync>
void free_aligned(void* start) noexcept {
    if (start != nullptr) {
        void* whole = nullptr;
        std::memcpy(static_cast<void*>(&whole), static_cast<std::byte*>(start) - sizeof whole, sizeof whole);
        Sync::deallocate(whole);
    }
}

/// A new object, or null. Its constructor must not throw.
template <class Sync, class T>
[[nodiscard]] T* make(auto&&... arguments) {
    static_assert(alignof(T) <= cache_line);
    void* const memory = allocate_aligned<Sync>(sizeof(T));
    return memory == nullptr ? nullptr : ::new (memory) T(std::forward<decltype(arguments)>(arguments)...);
}

template <class Sync, class T>
void unmake(T* made) {
    if (made != nullptr) {
        made->~T();
        free_aligned<Sync>(made);
    }
}

/// An array that keeps its length. It is empty, and false, if there was no memory for it.
template <class Sync, class T>
class owned_array : public std::span<T> {
public:
    owned_array() = default;

    explicit owned_array(std::size_t count) {
        if (T* const items = static_cast<T*>(allocate_aligned<Sync>(std::uint64_t{count} * sizeof(T)))) {
            for (T& item : view() = {items, count}) {
                ::new (&item) T();
            }
        }
    }

    /// For items that start as zero bytes. A huge array comes from `calloc`, which touches no page of it.
    [[nodiscard]] static owned_array of_zeroes(std::size_t count) {
        if (count < (4 << 20) / sizeof(T)) {
            return owned_array(count);
        }
        owned_array lazy;
        lazy.from_calloc_ = true;
        if (T* const items = static_cast<T*>(std::calloc(count, sizeof(T)))) {
            lazy.view() = {items, count};
        }
        return lazy;
    }

    owned_array(owned_array&& other) noexcept : std::span<T>(other.view()), from_calloc_(other.from_calloc_) {
        other.view() = {};
    }

    owned_array& operator=(owned_array&& other) noexcept {
        std::swap(view(), other.view());
        std::swap(from_calloc_, other.from_calloc_);
        return *this;
    }

    ~owned_array() {
        if (from_calloc_) {
            std::free(this->data());
            return;
        }
        for (T& item : *this) {
            item.~T();
        }
        free_aligned<Sync>(this->data());
    }

    [[nodiscard]] explicit operator bool() const noexcept { return this->data() != nullptr; }

private:
    std::span<T>& view() noexcept { return *this; }

    bool from_calloc_ = false;
};

/// Objects that stay where they are until their owner is destroyed.
template <class Sync, class T>
class owned_objects {
public:
    owned_objects() = default;
    owned_objects(const owned_objects&) = delete;
    owned_objects& operator=(const owned_objects&) = delete;

    ~owned_objects() {
        while (newest_ != nullptr) {
            unmake<Sync>(std::exchange(newest_, newest_->older));
        }
    }

    /// A new object, or null.
    [[nodiscard]] T* add(auto&&... arguments) {
        node* const made = make<Sync, node>(newest_, std::forward<decltype(arguments)>(arguments)...);
        return made == nullptr ? nullptr : &(newest_ = made)->object;
    }

private:
    struct node {
        explicit node(node* next, auto&&... arguments)
            : object(std::forward<decltype(arguments)>(arguments)...), older(next) {}

        T object;
        node* older;
    };

    node* newest_ = nullptr;
};

} // namespace spanheap::detail
