// What root's runs leave in /run/ib-ready for the rest of this boot.
#pragma once

#include "model/snapshot.hpp"
#include "os/files.hpp"

// Where the folder cannot be written, or under --sysfs-root, what is added lasts as long as the process.
class RunRecord {
public:
    explicit RunRecord(const Tree& tree) : tree_(tree) {}

    // Fills in what is known of the functions' VPD.
    void recall_vpd(Snapshot& inventory) const;
    // The ports that were counted in this boot.
    [[nodiscard]] std::vector<Port> seen() const;
    // Brings both up to date.
    void remember(const Snapshot& snapshot);

    // Only the first time that is added under a key counts.
    enum class BootTime { wait, failed_start };
    [[nodiscard]] std::optional<Duration> boot_time(BootTime key) const;
    void add_boot_time(BootTime key, Duration time);

    // Why the last save failed, unless it was for lack of privilege.
    [[nodiscard]] const std::string& trouble() const { return trouble_; }

private:
    // Each file has lines of "KEY VALUE".
    using Lines = std::map<std::string, std::string>;

    [[nodiscard]] Lines load(const std::string& file) const;
    void save(const std::string& file, const Lines& before, const Lines& lines);

    const Tree& tree_;
    std::map<std::string, Lines> unsaved_;
    // Findings that the next run should try for again, by address and identity.
    std::map<std::pair<std::string, std::string>, Vpd> failed_vpd_;
    std::string trouble_;
};
