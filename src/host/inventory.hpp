// What the host has, from the parts of sysfs that never reach an adapter's firmware, and what it had earlier.
#pragma once

#include "model/settings.hpp"
#include "os/tree.hpp"

// It may change while the program runs: DHCP names many nodes after network.target.
std::string short_host_name();

HostIdentity host_identity(const Tree& tree);

// Ports without readings or roles. One whose link layer is unreadable has `reading.fault` set.
Snapshot take_inventory(const Tree& tree);

// What root's runs leave in /run/ib-ready for the rest of this boot. For other users, under --sysfs-root, or where the
// folder cannot be written, what is added lasts as long as the process.
class RunRecord {
public:
    explicit RunRecord(const Tree& tree) : tree_(tree) {}

    // Fills in what is known of the functions' VPD.
    void recall_vpd(Snapshot& inventory) const;
    // The ports that were counted in this boot.
    [[nodiscard]] std::vector<Port> seen() const;
    // Brings both up to date.
    void remember(const Snapshot& snapshot);

    // Adds the counters that rules have read to each port's history, and gives the port that history.
    void follow_links(Snapshot& snapshot);

    // Only the first time that is added under a key counts.
    enum class BootTime { wait, failed_start };
    [[nodiscard]] std::optional<Duration> boot_time(BootTime key) const;
    void add_boot_time(BootTime key, Duration time);

    // As its file has it, with what could not be saved.
    [[nodiscard]] std::string text_of(const std::string& file) const;

    [[nodiscard]] bool is_saved() const { return tree_.is_live() && geteuid() == 0; }
    // Why the last save failed, unless it was for lack of privilege.
    [[nodiscard]] const std::string& trouble() const { return trouble_; }

private:
    // Each file has lines of "KEY VALUE".
    using Lines = std::map<std::string, std::string>;

    static constexpr const char* folder = "/run/ib-ready/";

    [[nodiscard]] Lines load(const std::string& file) const;
    void save(const std::string& file, const Lines& before, const Lines& lines);
    Lines with_new_readings(Lines lines, Snapshot& snapshot, bool can_save) const;

    const Tree& tree_;
    std::map<std::string, Lines> unsaved_;
    // Findings that the next run should try for again, by address and identity.
    std::map<std::pair<std::string, std::string>, Vpd> failed_vpd_;
    // The ports whose counters this process has read, and whether their history starts with it.
    std::map<std::string, bool> followed_;
    std::string trouble_;
};
