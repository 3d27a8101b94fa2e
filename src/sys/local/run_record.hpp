// What root's runs leave in /run/ib-ready for the rest of this boot.
#pragma once

#include "core/snapshot.hpp"

namespace ibready {

// Where the folder cannot be written, or is not used, additions last as long as the process.
class RunRecord {
public:
    explicit RunRecord(bool use_folder) : use_folder_(use_folder) {}

    [[nodiscard]] std::map<std::string, Vpd> vpd() const;
    void add_vpd(const std::string& address, Vpd finding);

    // The ports that were counted in this boot.
    [[nodiscard]] std::vector<Port> seen() const;
    void add_seen(const Snapshot& snapshot);

    [[nodiscard]] std::optional<Duration> boot_wait() const;
    // Only the first one counts.
    void add_boot_wait(Duration wait);

    // The program_start() of the first gate that failed, until there is a boot_wait().
    [[nodiscard]] std::optional<Duration> failed_wait() const;
    void add_failed_wait(Duration start);

private:
    // Each file has lines of "KEY VALUE".
    using Lines = std::map<std::string, std::string>;

    [[nodiscard]] Lines load(const std::string& file) const;
    void add(const std::string& file, const Lines& lines);
    [[nodiscard]] std::optional<Duration> boot_time(const std::string& key) const;
    void add_boot_time(const std::string& key, Duration time);

    bool use_folder_;
    std::map<std::string, Lines> unsaved_;
    // Not for others to rely on: the next run tries again.
    std::map<std::string, Vpd> failed_vpd_;
};

} // namespace ibready
