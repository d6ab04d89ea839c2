// All the harness that the conformance programs have. They use no container or algorithm on built-in types,
// so any code that two copies share is the library's doing.
#pragma once

#include <stdio.h>
#include <stdlib.h>

/// Each program defines it, and main.cpp calls it. What it prints must be the same on every target.
#ifdef __cplusplus
extern "C" void conform();
#endif

#define EXPECT(condition)                                                                                    \
    ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), exit(1)))
