// Runs a conformance program. With FLAGGED_FOR, it is linked with a second copy built for that x86-64 level.
#include "expect.h"

extern "C" void flagged_conform();

int main() {
#ifdef FLAGGED_FOR
    if (__builtin_cpu_supports(FLAGGED_FOR)) {
        flagged_conform();
        return 0;
    }
#endif
    conform();
}
