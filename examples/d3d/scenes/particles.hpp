// The scene to look at: a turning galaxy of sparks, each streamed and drawn on its own.
#pragma once

#include "d3d/scenes/quad_stream.hpp"

#include <vector>

namespace d3d {

class particle_scene {
public:
    explicit particle_scene(IDirect3DDevice9& device);

    /// Draws the scene as it is after `seconds`, for a target `aspect` times as wide as high.
    void draw(double seconds, float aspect);

private:
    struct particle {
        float radius;
        float angle;
        float size;
        D3DCOLOR colour;
    };

    void paint_spark(float turn);

    IDirect3DDevice9& device_;
    quad_stream<textured_vertex> quads_;
    com_ptr<IDirect3DTexture9> spark_;
    std::vector<particle> particles_;
};

} // namespace d3d
