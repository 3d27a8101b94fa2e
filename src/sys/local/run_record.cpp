#include "sys/local/run_record.hpp"

#include "core/parse/sysfs_values.hpp"
#include "core/text.hpp"
#include "sys/base/files.hpp"

#include <sys/stat.h>

namespace ibready {
namespace {

constexpr std::string_view run_folder = "/run/ib-ready/";
constexpr size_t record_limit = size_t{1} << 22U;

std::string record_path(const std::string& file) {
    return std::string(run_folder) + file;
}

bool save_record(const std::string& file, const std::map<std::string, std::string>& lines) {
    const std::string folder(run_folder);
    if (mkdir(folder.c_str(), 0755) == 0)
        chmod(folder.c_str(), 0755); // whatever the umask
    std::string text;
    for (const auto& [key, value] : lines)
        text.append(key).append(" ").append(value).append("\n");
    return replace_file(record_path(file), text) == 0;
}

} // namespace

RunRecord::Lines RunRecord::load(const std::string& file) const {
    Lines lines = unsaved_.contains(file) ? unsaved_.at(file) : Lines();
    if (!use_folder_)
        return lines;
    for (const std::string& line : split(read_file(record_path(file), record_limit, AT_FDCWD, O_NONBLOCK).text, "\n"))
        if (const size_t space = line.find(' '); space != std::string::npos)
            lines.emplace(line.substr(0, space), line.substr(space + 1));
    return lines;
}

void RunRecord::add(const std::string& file, const Lines& lines) {
    if (!use_folder_ || geteuid() != 0) {
        for (const auto& [key, value] : lines)
            unsaved_[file][key] = value;
        return;
    }
    Lines all = load(file);
    bool changed = false;
    for (const auto& [key, value] : lines)
        changed |= std::exchange(all[key], value) != value;
    if (changed)
        unsaved_[file] = save_record(file, all) ? Lines() : all;
}

std::map<std::string, Vpd> RunRecord::vpd() const {
    std::map<std::string, Vpd> findings = failed_vpd_;
    for (const auto& [address, finding] : load("vpd"))
        if (finding == "management" || finding == "ordinary")
            findings[address] = finding == "management" ? Vpd::management : Vpd::ordinary;
    return findings;
}

void RunRecord::add_vpd(const std::string& address, Vpd finding) {
    if (finding == Vpd::management || finding == Vpd::ordinary)
        add("vpd", {{address, finding == Vpd::management ? "management" : "ordinary"}});
    else
        failed_vpd_[address] = finding;
}

std::vector<Port> RunRecord::seen() const {
    std::vector<Port> ports;
    for (const auto& [key, value] : load("seen")) {
        const std::vector<std::string> words = split(value, " ");
        if (words.size() < 3)
            continue;
        Port& port = ports.emplace_back();
        port.number = static_cast<int>(parse_digits(words[0]).value_or(0));
        port.device = words[1];
        port.adapter = words[2];
        port.pci = is_pci_address(port.adapter) ? port.adapter : "";
        port.transient = key == "other";
    }
    return ports;
}

void RunRecord::add_seen(const Snapshot& snapshot) {
    Lines lines;
    for (const Port& port : snapshot.ports) {
        // In the real sysfs, a port without a link_layer file is coming or going, and may be Ethernet.
        const bool surely_infiniband = port.link_layer || (!use_folder_ && port.reading.link.state);
        if (!port.counted() || (port.role_doubt && !snapshot.complete) || !surely_infiniband)
            continue;
        const auto function = snapshot.functions.find(port.pci);
        // One transient port stands for all, or the record would grow without end.
        const bool fixed = function != snapshot.functions.end() && function->second.parent.empty();
        lines.emplace(fixed ? port.id() : "other",
                      std::to_string(port.number) + " " + printable(port.device) + " " + printable(port.adapter));
    }
    if (!lines.empty())
        add("seen", lines);
}

std::optional<Duration> RunRecord::boot_time(const std::string& key) const {
    const auto microseconds = parse_digits(load("boot")[key]);
    if (!microseconds)
        return std::nullopt;
    return Duration(*microseconds);
}

void RunRecord::add_boot_time(const std::string& key, Duration time) {
    if (!boot_time(key))
        add("boot", {{key, std::to_string(time.count())}});
}

std::optional<Duration> RunRecord::boot_wait() const {
    return boot_time("wait_usec");
}

void RunRecord::add_boot_wait(Duration wait) {
    add_boot_time("wait_usec", wait);
}

std::optional<Duration> RunRecord::failed_wait() const {
    return boot_wait() ? std::nullopt : boot_time("start_usec");
}

void RunRecord::add_failed_wait(Duration start) {
    add_boot_time("start_usec", start);
}

} // namespace ibready
