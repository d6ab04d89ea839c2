// The parts of std::string, std::map and std::unordered_map that libstdc++ keeps out of its headers.
#include <map>
#include <string>
#include <unordered_map>

template class std::basic_string<char>;

namespace {

/// The tree's header is red. Its parent is the root, whose parent it is, and its children are the two ends.
using node = std::_Rb_tree_node_base;

node*& child(node* parent, bool right) {
    return right ? parent->_M_right : parent->_M_left;
}

bool is_red(const node* candidate) {
    return candidate != nullptr && candidate->_M_color == std::_S_red;
}

bool is_header(const node* candidate) {
    return is_red(candidate) && candidate->_M_parent->_M_parent == candidate;
}

node* neighbour(node* from, bool right) {
    if (is_header(from)) {
        return from->_M_right;
    }
    if (node* next = child(from, right)) {
        while (child(next, !right) != nullptr) {
            next = child(next, !right);
        }
        return next;
    }
    while (!is_header(from->_M_parent) && from == child(from->_M_parent, right)) {
        from = from->_M_parent;
    }
    return from->_M_parent;
}

/// Rotates a node into its parent's place.
void lift(node* lower, node& header) {
    node* const upper = lower->_M_parent;
    node* const above = upper->_M_parent;
    const bool right = lower == upper->_M_right;
    if (node* const inner = child(upper, right) = child(lower, !right)) {
        inner->_M_parent = upper;
    }
    (above == &header ? header._M_parent : child(above, upper == above->_M_right)) = lower;
    lower->_M_parent = above;
    child(lower, !right) = upper;
    upper->_M_parent = lower;
}

} // namespace

namespace std {

node* _Rb_tree_increment(node* from) noexcept {
    return neighbour(from, true);
}

node* _Rb_tree_decrement(node* from) noexcept {
    return neighbour(from, false);
}

void _Rb_tree_insert_and_rebalance(const bool left, node* added, node* parent, node& header) noexcept {
    *added = {_S_red, parent, nullptr, nullptr};
    if (parent == &header) {
        header._M_parent = header._M_left = header._M_right = added;
    } else {
        child(parent, !left) = added;
        if (parent == child(&header, !left)) {
            child(&header, !left) = added;
        }
    }
    for (node* red = added; red != header._M_parent && is_red(red->_M_parent);) {
        node* middle = red->_M_parent;
        node* const top = middle->_M_parent;
        const bool right = middle == top->_M_right;
        top->_M_color = _S_red;
        if (node* const uncle = child(top, !right); is_red(uncle)) {
            middle->_M_color = uncle->_M_color = _S_black;
            red = top;
            continue;
        }
        if (red != child(middle, right)) {
            lift(middle = red, header);
        }
        lift(middle, header);
        middle->_M_color = _S_black;
        break;
    }
    header._M_parent->_M_color = _S_black;
}

/// With no FPU, the load factor is always 1.
pair<bool, size_t> __detail::_Prime_rehash_policy::_M_need_rehash(size_t buckets, size_t held,
                                                                  size_t added) const {
    return {buckets == 1 || held + added > buckets, 2 * (held + added) + 11};
}

} // namespace std
