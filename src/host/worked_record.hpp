// This module stores the record of what has worked on this machine, within a boot and from one boot to the next.
//
// Verdicts use the copy in /run/ib-ready, so they work without /var. The first check of a boot merges the copy from
// /var/lib/ib-ready into it. After that, /var is touched only when the record changes. A wait touches /var only after
// its verdict, so that /var can never hold up the boot.
#pragma once

#include "host/run_record.hpp"
#include "host/worked_format.hpp"
#include "model/settings.hpp"

namespace ib_ready {

class WorkedRecord {
public:
    WorkedRecord(const Tree& tree, RunRecord& run) : tree_(tree), run_(run) {}

    // Call this before the verdict. It updates the record from the snapshot, and adds to the snapshot what has worked.
    void apply(Snapshot& snapshot, const Settings& settings);
    // Call this after the verdict. It saves the changes that apply() has made.
    void save(const Snapshot& snapshot, const Settings& settings, bool is_last_snapshot);

    // Empties both copies. Throws std::system_error, with the folder as its message.
    void forget();

    // The record as of the last apply().
    [[nodiscard]] std::string text() const { return format_worked(record_); }
    // Why the copy in /var/lib could not be read, or "".
    [[nodiscard]] const std::string& trouble() const { return trouble_; }

private:
    bool load();
    [[nodiscard]] bool is_of_this_machine(const WorkedPorts& stored, const Snapshot& snapshot) const;
    std::optional<std::string> merge_stored(const Snapshot& snapshot);
    void save_after_wait(const Snapshot& snapshot, const Settings& settings);
    bool store(const std::string& stored);

    const Tree& tree_;
    RunRecord& run_;
    WorkedPorts record_;
    // The text in /run that `record_` was made from.
    std::string loaded_text_;
    // Names the file in /run that mirrors the text in /var/lib, or says "none". The file exists once a check has merged
    // that text. Its name includes the device number, so that a /var that is mounted later is merged too.
    std::string stored_file_ = "stored";
    // The text from /var/lib, if the last apply() has merged it.
    std::optional<std::string> merged_text_;
    // After a failed access, /var is not accessed again before this time.
    Time retry_at_{};
    std::string trouble_;
};

} // namespace ib_ready
