// The Doom example on a desktop system: chooses what to run, and where.
#include "app/capture.hpp"
#include "app/desktop.hpp"
#include "app/headless.hpp"
#include "app/search.hpp"
#include "app/views.hpp"
#include "gl/window.hpp"

#include <exception>

namespace doom {
namespace {

result<std::unique_ptr<assets>> find_assets(const options& chosen) {
    const auto iwad = chosen.iwad.empty() ? find_default_iwad() : find_wad(chosen.iwad);
    if (!iwad) {
        return iwad.error();
    }
    std::vector<std::string> pwads = chosen.pwads;
    std::transform(pwads.begin(), pwads.end(), pwads.begin(), find_wad);
    return assets::load(*iwad, pwads);
}

/// As in Doom, NAME.lmp hides a lump called NAME.
result<demo> find_demo(const std::string& name, const archive& wads) {
    const auto lump = name.size() <= 8 ? wads.find(name) : std::nullopt;
    if (const auto path = find_file(name + ".lmp"); path && (lump || !find_file(name))) {
        return load_demo(*path);
    }
    if (lump) {
        return load_demo(wads, *lump);
    }
    if (const auto path = find_file(name)) {
        return load_demo(*path);
    }
    return fail("%s: there is no demo file or lump of that name", name.c_str());
}

/// With nobody to play or watch, times the first demo, or runs the level that was asked for a while.
void go_headless(options& chosen) {
    const bool unasked = !std::exchange(chosen.headless, true);
    if (unasked) {
        std::fputs("doom: there is no display, so the frames are drawn and not shown\n", stderr);
    }
    if (unasked && chosen.demo.empty() && !chosen.shot && chosen.draws) {
        chosen.shot = {chosen.starts_game ? tics_per_second : 6 * tics_per_second, "doom.png"};
    }
    if (chosen.demo.empty() && !chosen.starts_game) {
        chosen.demo = "demo1";
        chosen.times_demo = true;
    }
}

result<schedule> plan_run(const options& chosen, const assets& content) {
    const auto rules = starting_rules(chosen, content.iwad);
    if (!rules) {
        return rules.error();
    }
    schedule plan;
    plan.starts_game = chosen.starts_game;
    plan.rules = *rules;
    plan.paced = !chosen.headless && !chosen.times_demo;
    plan.draws = chosen.draws;
    plan.music = chosen.music;
    plan.view.detail = chosen.detail;
    if (!chosen.demo.empty()) {
        auto found = find_demo(chosen.demo, content.wads);
        if (!found) {
            return found.error();
        }
        plan.playback = std::move(*found);
    } else if (chosen.headless) {
        plan.last_tic = chosen.shot ? chosen.shot->number : tics_per_second;
    }
    return plan;
}

/// Runs the plan, and writes the files that the options ask for.
class recorded_run {
public:
    recorded_run(const options& chosen, assets& content) : chosen_(chosen), content_(content) {}

    result<run_summary> run(schedule plan) {
        recording_.setup = plan.rules;
        plan.recording = chosen_.record.empty() ? nullptr : &recording_;
        if (chosen_.shot || !chosen_.trace.empty()) {
            plan.observer = [this](const finished_tic& tic) { return observe(tic); };
        }
        if (const auto opened = open_files(); !opened) {
            return opened.error();
        }
        const std::unique_ptr<platform> machine =
            chosen_.headless ? std::make_unique<headless_platform>(
                                   chosen_.geometry.value_or(scene::doom_frame), chosen_.kernels)
                             : open_desktop(chosen_, content_.wads);
        const auto summary = run_main_loop(*machine, content_, plan);
        const auto closed = close_files();
        return summary && !closed ? closed.error() : summary;
    }

private:
    result<> open_files() {
        if (!chosen_.trace.empty()) {
            auto created = trace_file::create(chosen_.trace);
            if (!created) {
                return created.error();
            }
            trace_.emplace(std::move(*created));
        }
        // A path that cannot be written should show before the game is played, and an old demo should stay
        // until there is a new one.
        if (!chosen_.record.empty()) {
            if (const auto probe = open_file(chosen_.record, "ab"); !probe) {
                return probe.error();
            }
        }
        return {};
    }

    result<> observe(const finished_tic& tic) {
        if (trace_) {
            trace_->add(tic);
        }
        if (!chosen_.shot || chosen_.shot->number != tic.number) {
            return {};
        }
        return save_png(chosen_.shot->path, tic.frame, content_.art->colors(0));
    }

    result<> close_files() {
        const auto saved =
            recording_.commands.empty() ? result<>{} : write_file(chosen_.record, write_demo(recording_));
        return trace_ && saved ? std::move(*trace_).finish() : saved;
    }

    const options& chosen_;
    assets& content_;
    std::optional<trace_file> trace_;
    demo recording_;
};

result<> run(options chosen) {
    const auto content = find_assets(chosen);
    if (!content) {
        return content.error();
    }
    if (!chosen.views.empty()) {
        return run_views(chosen, **content);
    }
    const bool asked_for_shot = chosen.shot.has_value();
    if (chosen.headless || !gl::has_display()) {
        go_headless(chosen);
    }
    auto plan = plan_run(chosen, **content);
    const auto summary = plan ? recorded_run{chosen, **content}.run(std::move(*plan)) : plan.error();
    if (!summary) {
        return summary.error();
    }
    const bool took_shot = chosen.shot && chosen.shot->number <= summary->tics;
    if (took_shot && !asked_for_shot) {
        std::printf("saved tic %d as %s\n", chosen.shot->number, chosen.shot->path.c_str());
    }
    if (chosen.times_demo) {
        std::puts(timing_report(*summary).c_str());
    }
    if (asked_for_shot && !took_shot) {
        return fail("-shot: the run ended after %d tics, before tic %d", summary->tics, chosen.shot->number);
    }
    return {};
}

int report(const char* message, int status) {
    std::fprintf(stderr, "doom: %s\n", message);
    return status;
}

} // namespace
} // namespace doom

int main(int count, char** arguments) try {
    const auto chosen = doom::parse_options({arguments + 1, arguments + count});
    if (!chosen) {
        return doom::report(chosen.error().message.c_str(), 2);
    }
    if (chosen->help) {
        std::fputs(doom::usage().c_str(), stdout);
    } else if (const auto done = doom::run(*chosen); !done) {
        return doom::report(done.error().message.c_str(), 1);
    }
    const bool written = std::fflush(stdout) == 0 && std::ferror(stdout) == 0;
    return written ? 0 : doom::report("standard output cannot be written", 1);
} catch (const std::exception& failure) {
    return doom::report(failure.what(), 1);
}
