// Draws the galaxy.
#include "d3d/scenes/particles.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace d3d {
namespace {

constexpr int particle_count = 3000;
constexpr int arm_count = 3;
constexpr int spark_size = 16;
constexpr float full_turn = 2 * std::numbers::pi_v<float>;

D3DCOLOR pack(float red, float green, float blue, float alpha) {
    const auto byte = [](float value) { return static_cast<D3DCOLOR>(std::clamp(value, 0.0F, 1.0F) * 255); };
    return byte(alpha) << 24 | byte(red) << 16 | byte(green) << 8 | byte(blue);
}

float angle_after(double seconds, double period) {
    return static_cast<float>(std::fmod(seconds / period, 1)) * full_turn;
}

} // namespace

particle_scene::particle_scene(IDirect3DDevice9& device)
    : device_(device), quads_(device, 64 << 10, D3DLOCK_NOOVERWRITE),
      spark_(make_dynamic_texture(device, spark_size, spark_size)) {
    std::minstd_rand random;
    std::uniform_real_distribution<float> unit;
    std::normal_distribution<float> scatter(0, 0.25F);
    for (int i = 0; i < particle_count; ++i) {
        const float radius = unit(random);
        const float arm = static_cast<float>(i % arm_count) * full_turn / arm_count;
        particles_.push_back({
            .radius = 1.1F * radius,
            .angle = arm - 5 * radius + scatter(random),
            .size = 0.008F + 0.03F * std::pow(unit(random), 6.0F),
            .colour = pack(1.1F - 0.9F * radius, 0.45F + 0.2F * unit(random), 0.15F + radius, 0.9F),
        });
    }
}

void particle_scene::draw(double seconds, float aspect) {
    device_.Clear(0, nullptr, D3DCLEAR_TARGET, 0xFF04050E, 1, 0);
    device_.BeginScene();
    paint_spark(angle_after(seconds, 8));
    const std::array scale{std::min(1 / aspect, 1.0F), std::min(aspect, 1.0F), 0.0F, 0.0F};
    const std::array glow{1.0F, 1.0F, 1.0F, 0.85F + 0.15F * std::sin(angle_after(seconds, 3))};
    device_.SetVertexShaderConstantF(1, scale.data(), 1);
    device_.SetPixelShaderConstantF(0, glow.data(), 1);
    device_.SetTexture(0, spark_.get());
    device_.SetRenderState(D3DRS_ALPHABLENDENABLE, 1);
    device_.SetRenderState(D3DRS_SRCBLEND, D3DBLEND_SRCALPHA);
    device_.SetRenderState(D3DRS_DESTBLEND, D3DBLEND_ONE);
    quads_.bind();

    const float turn = angle_after(seconds, 20);
    for (const auto& [radius, angle, size, colour] : particles_) {
        const float x = radius * std::cos(angle + turn);
        const float y = 0.7F * radius * std::sin(angle + turn) + 0.2F * x;
        quads_.draw({{{x - size, y + size, 0, colour, 0, 0},
                      {x + size, y + size, 0, colour, 1, 0},
                      {x - size, y - size, 0, colour, 0, 1},
                      {x + size, y - size, 0, colour, 1, 1}}});
    }
    device_.EndScene();
}

/// A soft star of four rays, turned by `turn`.
void particle_scene::paint_spark(float turn) {
    D3DLOCKED_RECT locked{};
    check(spark_->LockRect(0, &locked, nullptr, D3DLOCK_DISCARD), "LockRect");
    const auto from_middle = [](int texel) { return static_cast<float>(2 * texel + 1) / spark_size - 1; };
    for (int row = 0; row < spark_size; ++row) {
        auto* texels =
            reinterpret_cast<D3DCOLOR*>(static_cast<std::byte*>(locked.pBits) + row * locked.Pitch);
        for (int column = 0; column < spark_size; ++column) {
            const float x = from_middle(column);
            const float y = from_middle(row);
            const float reach = 0.8F + 0.2F * std::cos(4 * (std::atan2(y, x) + turn));
            const float light = std::max(1 - std::hypot(x, y) / reach, 0.0F);
            texels[column] = pack(1, 1, 1, 1.5F * light * light);
        }
    }
    spark_->UnlockRect(0);
}

} // namespace d3d
