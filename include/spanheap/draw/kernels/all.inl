// The drawing kernels, each after those that it builds on.

// clang-format off
#include <spanheap/draw/kernels/common.inl>
#include <spanheap/draw/kernels/transpose.inl>
#include <spanheap/draw/kernels/column.inl>
#include <spanheap/draw/kernels/strip.inl>
#include <spanheap/draw/kernels/staging.inl>
#include <spanheap/draw/kernels/span.inl>
#include <spanheap/draw/kernels/palette.inl>
#include <spanheap/draw/kernels/mix.inl>
#include <spanheap/draw/kernels/ribbon.inl>
#include <spanheap/draw/kernels/flat.inl>
#include <spanheap/draw/kernels/slope.inl>
#include <spanheap/draw/kernels/line.inl>
#include <spanheap/draw/kernels/crossing.inl>
// clang-format on
