// All the harness that the conformance programs have. It is private to each file, and they use no container
// or algorithm on built-in types, so any code that two files share is the library's doing.
#pragma once

#include <cstdio>
#include <cstdlib>

/// Each program defines it, and main.cpp calls it. What it prints must be the same on every target.
void conform();

#define EXPECT(condition)                                                                                    \
    ((condition) ? void()                                                                                    \
                 : (std::fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), std::exit(1)))
