// What is kept of a run for checking it: CRCs, screenshots and the trace.
#pragma once

#include "app/main_loop.hpp"

namespace doom {

/// zlib's CRC-32 of the palette indices, row by row, in eight hex digits.
[[nodiscard]] std::string crc_of(const screen& pixels);

/// A PNG that keeps the palette indices.
[[nodiscard]] result<> save_png(const std::string& path, const screen& pixels, const palette& colours);

/// A table with a row for each tic: the game's columns, then those of the picture.
class trace_file {
public:
    [[nodiscard]] static result<trace_file> create(const std::string& path);

    void add(const finished_tic& tic);
    /// Reports any write that failed.
    [[nodiscard]] result<> finish() && { return finish_file(std::move(file_), path_); }

private:
    trace_file(file_handle file, std::string path) : file_(std::move(file)), path_(std::move(path)) {}

    file_handle file_;
    std::string path_;
};

} // namespace doom
