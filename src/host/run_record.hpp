// This module keeps what root's runs store in /run/ib-ready for the rest of this boot.
#pragma once

#include "model/snapshot.hpp"
#include "os/tree.hpp"

namespace ib_ready {

inline constexpr const char* record_folder = "/run/ib-ready/";
// This file has the last verdict of --health.
inline constexpr const char* health_file = "health";

// Creates the folder if need be. Returns an errno.
int write_record_file(const std::string& file, std::string_view text, mode_t mode = 0644);

// Removes the records of seen ports and of link history. Returns an errno.
int forget_ports_of_this_boot();

// Only root can save, and not under --sysfs-root or to a read-only /run. Data that cannot be saved is kept in memory.
// The link history of the live host is an exception, and is never kept in memory.
class RunRecord {
public:
    explicit RunRecord(const Tree& tree) : tree_(tree) {}

    // Returns a fault if a file that affects the verdict exists but cannot be read. The other functions treat such a
    // file as empty.
    [[nodiscard]] Fault fault() const;

    // Fills in what is known of the functions' VPD.
    void recall_vpd(Snapshot& inventory) const;
    // The ports that were counted in this boot.
    [[nodiscard]] std::vector<Port> seen() const;
    // Updates the records of VPD and of seen ports.
    void remember(const Snapshot& snapshot);

    // Adds the counters that rules have read to each port's history, and gives the port that history.
    void follow_links(Snapshot& snapshot);

    // Only the first time that is added for a key in this boot is kept.
    enum class BootTime { wait, failed_start };
    [[nodiscard]] std::optional<Duration> boot_time(BootTime key) const;
    void add_boot_time(BootTime key, Duration time);
    // A mark is a word that one run of a unit leaves for a later run.
    [[nodiscard]] bool has_boot_mark(const std::string& mark) const;
    void set_boot_mark(const std::string& mark, bool is_set);

    // These access files of free text, which by default only root may read. keep_text() returns whether the text has
    // changed.
    [[nodiscard]] std::string recall_text(const std::string& file) const;
    bool keep_text(const std::string& file, const std::string& text, mode_t mode = 0600);

    // The text of a file, including the lines that could not be saved.
    [[nodiscard]] std::string text_of(const std::string& file) const { return text_of_lines(load(file)); }

    [[nodiscard]] bool is_saved() const { return tree_.is_live() && geteuid() == 0; }
    // Why the last save failed, unless it was for lack of privilege.
    [[nodiscard]] const std::string& trouble() const { return trouble_; }

private:
    // Except for the files of free text, all files have lines of the form "KEY VALUE".
    using Lines = std::map<std::string, std::string>;

    static std::string text_of_lines(const Lines& lines);
    [[nodiscard]] FileText read(const std::string& file) const;
    bool write(const std::string& file, const std::string& text, mode_t mode = 0644);
    [[nodiscard]] Lines load(const std::string& file) const;
    void save(const std::string& file, const Lines& before, const Lines& lines);

    const Tree& tree_;
    std::map<std::string, Lines> unsaved_;
    std::map<std::string, std::string> unsaved_texts_;
    // The VPD reads that failed or were denied, by address and identity. They are not saved, so that the next run tries
    // again.
    std::map<std::pair<std::string, std::string>, Vpd> failed_vpd_;
    std::string trouble_;
};

} // namespace ib_ready
