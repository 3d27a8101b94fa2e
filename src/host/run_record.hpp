// This module keeps what root's runs store in /run/ib-ready for the rest of this boot.
#pragma once

#include "model/snapshot.hpp"
#include "os/tree.hpp"

namespace ib_ready {

inline constexpr const char* record_folder = "/run/ib-ready/";
// Has the last verdict of --health.
inline constexpr const char* health_file = "health";

// Creates the folder if need be. Returns an errno.
int write_record_file(const std::string& file, std::string_view text, mode_t mode = 0644);

// Removes the records of seen ports and of link history. Returns an errno.
int forget_ports_of_this_boot();

// What cannot be saved (by other users, under --sysfs-root, or in a read-only /run) is kept in memory instead. The
// exception is the live host's link history, which exists on disk or not at all.
class RunRecord {
public:
    explicit RunRecord(const Tree& tree) : tree_(tree) {}

    // Set if a file that verdicts rest on is there, but cannot be read. The other calls take that file as empty.
    [[nodiscard]] Fault fault() const;

    // Fills in what is known of the functions' VPD.
    void recall_vpd(Snapshot& inventory) const;
    // The ports that were counted in this boot.
    [[nodiscard]] std::vector<Port> seen() const;
    // Updates the records of VPD and of seen ports.
    void remember(const Snapshot& snapshot);

    // Adds the counters that rules have read to each port's history, and gives the port that history.
    void follow_links(Snapshot& snapshot);

    // Each key keeps the first time added in this boot.
    enum class BootTime { wait, failed_start };
    [[nodiscard]] std::optional<Duration> boot_time(BootTime key) const;
    void add_boot_time(BootTime key, Duration time);
    // A mark is a word that one run of a unit leaves for a later run.
    [[nodiscard]] bool has_boot_mark(const std::string& mark) const;
    void set_boot_mark(const std::string& mark, bool is_set);

    // Files of free text, which by default only root may read. keep_text() says whether the text is new.
    [[nodiscard]] std::string recall_text(const std::string& file) const;
    bool keep_text(const std::string& file, const std::string& text, mode_t mode = 0600);

    // The text of a file, including the lines that could not be saved.
    [[nodiscard]] std::string text_of(const std::string& file) const { return text_of_lines(load(file)); }

    [[nodiscard]] bool is_saved() const { return tree_.is_live() && geteuid() == 0; }
    // Why the last save failed, unless it was for lack of privilege.
    [[nodiscard]] const std::string& trouble() const { return trouble_; }

private:
    // All files but those of free text have lines of "KEY VALUE".
    using Lines = std::map<std::string, std::string>;

    static std::string text_of_lines(const Lines& lines);
    [[nodiscard]] FileText read(const std::string& file) const;
    bool write(const std::string& file, const std::string& text, mode_t mode = 0644);
    [[nodiscard]] Lines load(const std::string& file) const;
    void save(const std::string& file, const Lines& before, const Lines& lines);

    const Tree& tree_;
    std::map<std::string, Lines> unsaved_;
    std::map<std::string, std::string> unsaved_texts_;
    // VPD reads that failed or were denied, by address and identity. Never saved, so that the next run tries again.
    std::map<std::pair<std::string, std::string>, Vpd> failed_vpd_;
    std::string trouble_;
};

} // namespace ib_ready
