// Preloaded into the other ports, so that they do what `doom -headless` does: draw each frame in memory, and
// neither convert, show nor wait. Each of these SDL functions ignores its arguments and succeeds.
extern "C" {

int succeed() {
    return 0;
}

[[gnu::alias("succeed")]] int SDL_Delay();
[[gnu::alias("succeed")]] int SDL_LowerBlit();
[[gnu::alias("succeed")]] int SDL_RenderClear();
[[gnu::alias("succeed")]] int SDL_RenderCopy();
[[gnu::alias("succeed")]] int SDL_RenderPresent();
[[gnu::alias("succeed")]] int SDL_SetRenderTarget();
[[gnu::alias("succeed")]] int SDL_UpdateTexture();
}
