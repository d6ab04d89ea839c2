// The runner for Catch2 2; Catch2 3 ships its own.
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
