// What is planned before the main loop, and kept after it.
#include "app/run.hpp"

#include "game/trace.hpp"

namespace doom {
namespace {

/// As in Doom, NAME.lmp hides a lump called NAME.
result<demo> find_demo(const std::string& name, const archive& wads, file_finder find_file) {
    const auto lump = name.size() <= 8 ? wads.find(name) : std::nullopt;
    const auto exact = lump ? std::nullopt : find_file(name);
    if (const auto path = exact ? exact : find_file(name + ".lmp")) {
        return load_demo(*path);
    }
    return lump ? load_demo(wads, *lump)
                : fail("%s: there is no demo file or lump of that name", name.c_str());
}

class recorder {
public:
    recorder(platform& machine, const assets& content, const options& chosen)
        : machine_(machine), content_(content), chosen_(chosen) {}

    result<> attach(schedule& plan) {
        if (!chosen_.trace.empty()) {
            auto file = open_file(chosen_.trace, "wb");
            if (!file) {
                return file.error();
            }
            trace_ = std::move(*file);
            std::fprintf(trace_.get(), "%s\tcrc_view\tcrc_bar\tpalette\tfuzzpos\n",
                         std::string{trace_header}.c_str());
        }
        if (!chosen_.record.empty()) {
            // A path that cannot be written should show before the game is played, and an old demo should
            // stay until there is a new one.
            if (const auto probe = open_file(chosen_.record, "ab"); !probe) {
                return probe.error();
            }
            demo_.setup = plan.rules;
            plan.recording = &demo_;
        }
        if (trace_ || chosen_.shot) {
            plan.observer = [this](const finished_tic& tic) { return observe(tic); };
        }
        return {};
    }

    result<> finish() {
        const auto saved =
            demo_.commands.empty() ? result<>{} : write_file(chosen_.record, write_demo(demo_));
        return trace_ && saved ? finish_file(std::move(trace_), chosen_.trace) : saved;
    }

private:
    result<> observe(const finished_tic& tic) {
        if (trace_) {
            std::fprintf(trace_.get(), "%s\t%s\t%s\t%zu\t%d\n", trace_row(tic.played).c_str(),
                         crc_column(tic.level.view).c_str(), crc_column(tic.level.bar).c_str(),
                         tic.palette_number, tic.fuzz_phase);
        }
        if (!chosen_.shot || chosen_.shot->number != tic.number) {
            return {};
        }
        return machine_.save_picture(chosen_.shot->path, tic.frame, content_.art->colors(0));
    }

    [[nodiscard]] std::string crc_column(const screen& part) const {
        return part.width > 0 ? format("%08lx", static_cast<unsigned long>(machine_.checksum(part))) : "-";
    }

    platform& machine_;
    const assets& content_;
    const options& chosen_;
    file_handle trace_;
    demo demo_;
};

} // namespace

result<schedule> plan_run(const options& chosen, const assets& content, file_finder find_file) {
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
    plan.view = chosen.view;
    if (!chosen.demo.empty()) {
        auto found = find_demo(chosen.demo, content.wads, find_file);
        if (!found) {
            return found.error();
        }
        plan.playback = std::move(*found);
    } else if (chosen.headless) {
        plan.last_tic = chosen.shot ? chosen.shot->number : tics_per_second;
    }
    return plan;
}

result<run_summary> run_and_record(platform& machine, assets& content, const options& chosen, schedule plan) {
    recorder files{machine, content, chosen};
    if (const auto attached = files.attach(plan); !attached) {
        return attached.error();
    }
    const auto summary = run_main_loop(machine, content, plan);
    const auto finished = files.finish();
    return summary && !finished ? finished.error() : summary;
}

} // namespace doom
