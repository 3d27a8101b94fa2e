// Lines of each file:
//   seen   KEY PORT DEVICE ADAPTER NODE_GUID PORT_GUID [never-up]
//   vpd    ADDRESS management|ordinary INODE NODE_GUID
//   boot   wait_usec|start_usec MICROSECONDS, or MARK yes
//   links  see link_record.cpp
// A GUID of 0 is unknown. Version 1 of the format ends its lines before the GUIDs and the inode.
// Versions 1 to 3 never have the word never-up.
#include "host/run_record.hpp"

#include "gate/lost_ports.hpp"
#include "host/link_record.hpp"
#include "model/sysfs_values.hpp"
#include "os/loop.hpp"

#include <sys/stat.h>

namespace ib_ready {

constexpr std::array boot_keys{"wait_usec", "start_usec"};

static std::optional<uint64_t> guid_at(const std::vector<std::string>& words, size_t index) {
    const auto guid = index < words.size() ? parse_number(words[index]) : std::nullopt;
    return guid == 0U ? std::nullopt : guid;
}

static std::map<std::string, uint64_t> guids_by_address(const Snapshot& snapshot) {
    std::map<std::string, uint64_t> guids;
    for (const Port& port : snapshot.ports)
        if (!port.sub_device)
            guids.emplace(port.pci, port.node_guid.value_or(0));
    return guids;
}

static std::vector<Port> parse_seen(const std::map<std::string, std::string>& lines) {
    std::vector<Port> ports;
    for (const auto& [key, value] : lines) {
        const std::vector<std::string> words = split(value, " ");
        if (words.size() < 3)
            continue;
        Port& port = ports.emplace_back();
        port.number = static_cast<int>(parse_digits(words[0]).value_or(0));
        port.device = words[1];
        port.adapter = words[2];
        port.pci = is_pci_address(port.adapter) ? port.adapter : "";
        port.node_guid = guid_at(words, 3);
        port.guid = guid_at(words, 4);
        port.transient = key == "other";
        port.never_up = words.back() == "never-up";
    }
    return ports;
}

int write_record_file(const std::string& file, std::string_view text, mode_t mode) {
    if (mkdir(record_folder, 0755) == 0)
        chmod(record_folder, 0755); // whatever the umask
    else if (errno != EEXIST)
        return errno;
    return replace_file(record_folder + file, text, mode);
}

int forget_ports_of_this_boot() {
    for (const std::string file : {"seen", "links"})
        if (unlink((record_folder + file).c_str()) < 0 && errno != ENOENT)
            return errno;
    return 0;
}

FileText RunRecord::read(const std::string& file) const {
    if (!tree_.is_live() && !tree_.is_dump())
        return {};
    const std::string path = (tree_.is_live() ? record_folder : tree_.root() + "/" + dump::records) + file;
    return read_file(path, size_t{1} << 24U, AT_FDCWD, O_NONBLOCK);
}

bool RunRecord::write(const std::string& file, const std::string& text, mode_t mode) {
    if (!is_saved())
        return false;
    const int error = write_record_file(file, text, mode);
    // A /run that is missing or not writable is usual in containers, and not worth a warning.
    if (error != 0 && error != EROFS && error != EACCES && error != EPERM && error != ENOENT)
        trouble_ = format_text("cannot write to {}: {}; later runs may overlook a lost port or a bad link",
                               record_folder, error_text(error));
    else if (unsaved_.size() == unsaved_.count(file))
        trouble_.clear();
    return error == 0;
}

Fault RunRecord::fault() const {
    for (const char* file : {"seen", "vpd", "links"})
        if (const int error = read(file).error; error != 0 && error != ENOENT && error != ENOTDIR)
            return {.reason = Reason::no_access,
                    .text = format_text("cannot read {}{}: {}", record_folder, file, error_text(error)),
                    .own_advice = "let the caller read that folder: check its mode, and look for SELinux denials"};
    return {};
}

std::string RunRecord::recall_text(const std::string& file) const {
    return unsaved_texts_.contains(file) ? unsaved_texts_.at(file) : read(file).text;
}

bool RunRecord::keep_text(const std::string& file, const std::string& text, mode_t mode) {
    if (text == recall_text(file))
        return false;
    if (write(file, text, mode))
        unsaved_texts_.erase(file);
    else
        unsaved_texts_[file] = text;
    return true;
}

std::string RunRecord::text_of_lines(const Lines& lines) {
    std::string text;
    for (const auto& [key, value] : lines)
        text.append(key).append(" ").append(value).append("\n");
    return text;
}

RunRecord::Lines RunRecord::load(const std::string& file) const {
    Lines lines = unsaved_.contains(file) ? unsaved_.at(file) : Lines();
    // Unsaved lines are merged with the lines of the file, except for the seen ports. The file may list a port under
    // its old address, and the port would then count twice.
    if (file == "seen" && unsaved_.contains(file))
        return lines;
    for (const std::string& line : split(read(file).text, "\n"))
        if (const size_t space = line.find(' '); space != std::string::npos)
            lines.emplace(line.substr(0, space), line.substr(space + 1));
    return lines;
}

// A save that has failed is tried again with each look.
void RunRecord::save(const std::string& file, const Lines& before, const Lines& lines) {
    if (lines == before && !unsaved_.contains(file))
        return;
    if (write(file, text_of_lines(lines)))
        unsaved_.erase(file);
    else
        unsaved_[file] = lines;
}

void RunRecord::recall_vpd(Snapshot& inventory) const {
    Lines lines = load("vpd");
    std::map<std::string, uint64_t> guids = guids_by_address(inventory);
    for (auto& [address, function] : inventory.functions) {
        if (const auto failed = failed_vpd_.find({address, function.identity}); failed != failed_vpd_.end())
            function.vpd = failed->second;
        const std::vector<std::string> words = split(lines[address], " ");
        if (function.identity.empty() || words.empty() || (words[0] != "management" && words[0] != "ordinary"))
            continue;
        // A line of version 1 may be about a replaced adapter, so only callers that cannot read the VPD trust it.
        const uint64_t guid = guids[address];
        const bool same_adapter =
            words.size() < 2 ? tree_.access_error(function.folder + "vpd") != 0
                             : words[1] == function.identity && (guid == 0 || guid_at(words, 2).value_or(guid) == guid);
        if (same_adapter)
            function.vpd = words[0] == "management" ? Vpd::management : Vpd::ordinary;
    }
}

std::vector<Port> RunRecord::seen() const { return parse_seen(load("seen")); }

void RunRecord::remember(const Snapshot& snapshot) {
    const Lines vpd_before = load("vpd");
    Lines vpd = vpd_before;
    std::map<std::string, uint64_t> guids = guids_by_address(snapshot);
    for (const auto& [address, function] : snapshot.functions) {
        const std::string line_start =
            (function.vpd == Vpd::management ? "management " : "ordinary ") + function.identity + " ";
        if (function.vpd == Vpd::denied || function.vpd == Vpd::failed)
            failed_vpd_[{address, function.identity}] = function.vpd;
        // While the driver is unloaded the GUID reads as 0, which must not replace the recorded GUID.
        else if (function.vpd != Vpd::unread && !function.identity.empty() &&
                 (guids[address] != 0 || !vpd[address].starts_with(line_start)))
            vpd[address] = line_start + format_guid(guids[address]);
    }
    save("vpd", vpd_before, vpd);

    const Lines seen_before = load("seen");
    Lines seen;
    // All transient ports share the key "other", or the record would grow without end as VFs come and go.
    for (const Port& port : updated_seen(snapshot, parse_seen(seen_before)))
        seen.emplace(port.transient ? "other" : format_text("{}/{:x}", port.id(), port.node_guid.value_or(0)),
                     format_text("{} {} {} {:#x} {:#x}{}", port.number, printable(port.device), printable(port.adapter),
                                 port.node_guid.value_or(0), port.guid.value_or(0), port.never_up ? " never-up" : ""));
    save("seen", seen_before, seen);
}

// Boot times are not needed for a verdict, so a shortage here must not fail the run.
std::optional<Duration> RunRecord::boot_time(BootTime key) const try {
    const auto microseconds = parse_digits(load("boot")[boot_keys.at(static_cast<size_t>(key))]);
    return microseconds ? std::optional(Duration(*microseconds)) : std::nullopt;
} catch (const NoResources&) {
    return std::nullopt;
}

void RunRecord::add_boot_time(BootTime key, Duration time) try {
    const Lines before = load("boot");
    Lines lines = before;
    lines.emplace(boot_keys.at(static_cast<size_t>(key)), std::to_string(time.count()));
    save("boot", before, lines);
} catch (const NoResources& error) {
    trouble_ = error.what();
}

bool RunRecord::has_boot_mark(const std::string& mark) const try {
    return load("boot").contains(mark);
} catch (const NoResources&) {
    return false;
}

void RunRecord::set_boot_mark(const std::string& mark, bool is_set) try {
    const Lines before = load("boot");
    Lines lines = before;
    if (is_set)
        lines[mark] = "yes";
    else
        lines.erase(mark);
    save("boot", before, lines);
} catch (const NoResources& error) {
    trouble_ = error.what();
}

void RunRecord::follow_links(Snapshot& snapshot) {
    // Ports that are gone keep their lines, because they may return. The limit is needed because new VFs keep
    // appearing.
    constexpr size_t max_gone_ports = 64;
    Lines gone = load("links");
    // The time is taken after the load, so that no line from another run seems to be in the future.
    const Duration time = snapshot.taken_at = program_start() + time_since_start();

    Lines lines;
    for (Port& port : snapshot.ports) {
        const auto old = gone.extract(history_key(port));
        port.history = parse_history(old ? old.mapped() : "", time);
        LinkHistory updated;
        for (const auto& [name, reading] : counters_to_follow(port)) {
            const auto [value, read_at] = reading;
            const auto known = port.history.find(name);
            // Counting starts once the port is up, since training a link raises the counters of healthy ports too.
            if (known == port.history.end() && port.is_up())
                updated[name] = {value, time};
            // Skip a reading older than what another run has recorded: the lower value would look like a reset.
            else if (known != port.history.end() && program_start() + read_at >= known->second.read_at)
                known->second.add(value, time);
        }
        updated.insert(port.history.begin(), port.history.end());
        if (!updated.empty())
            lines[history_key(port)] = history_line(updated);
    }
    if (lines.empty())
        return;
    if (gone.size() <= max_gone_ports)
        lines.merge(gone);

    // A new counter gets a history only once it is saved. Otherwise each run would start from zero, and always pass.
    if (tree_.is_live())
        snapshot.history_is_saved = write("links", text_of_lines(lines));
    else
        unsaved_["links"] = lines;
    if (snapshot.history_is_saved)
        for (Port& port : snapshot.ports)
            port.history = parse_history(lines[history_key(port)], time);
}

} // namespace ib_ready
