// What every mode works with.
#pragma once

#include "app/options.hpp"
#include "core/judge/needs.hpp"
#include "core/judge/verdict.hpp"
#include "sys/base/tree.hpp"
#include "sys/local/run_record.hpp"

namespace ibready {

struct Context {
    // Throws UsageError.
    explicit Context(Options given);

    // To standard output, unless --quiet. False, after a word on standard error, if it cannot be written.
    // NOLINTNEXTLINE(*-use-nodiscard): a verdict's exit status stands either way
    bool print(const std::string& text) const;
    void warn(const std::string& message) const;
    // What the chosen format shows of a verdict beyond the line.
    [[nodiscard]] Extras extras() const;
    // In the chosen format.
    void print_verdict(const Snapshot& snapshot, const Assessment& assessment) const;
    // Keeps Textfile= current, taking no longer than `limit`. Returns what went wrong, or nothing.
    [[nodiscard]] std::string write_metrics(const Settings& settings, const Snapshot& snapshot,
                                            const Assessment& assessment, Duration limit = 1s) const;

    Options options;
    Tree tree;
    RunRecord record;
    HostIdentity host;
};

} // namespace ibready
