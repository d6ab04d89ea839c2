// Where broken preconditions go.
#pragma once

#include <spanheap/core/config.hpp>

// To report them your own way, define SPANHEAP_ASSERTION_FAILED(message, file, line) for the whole program.
// It must not return.
#ifndef SPANHEAP_ASSERTION_FAILED
#include <cstdio>
#include <cstdlib>
#define SPANHEAP_ASSERTION_FAILED(message, file, line)                                                       \
    (std::fprintf(stderr, "%s:%d: spanheap: %s\n", file, line, message), std::abort())
#endif

/// Checks a precondition when SPANHEAP_CHECKED is 1; otherwise does not evaluate it.
#define SPANHEAP_ASSERT(condition, message)                                                                  \
    (!SPANHEAP_CHECKED || (condition) ? void() : void(SPANHEAP_ASSERTION_FAILED(message, __FILE__, __LINE__)))
