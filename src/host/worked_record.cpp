#include "host/worked_record.hpp"

#include "gate/drain_reason.hpp"
#include "gate/worked_ports.hpp"
#include "host/inventory.hpp"
#include "host/state_file.hpp"
#include "os/loop.hpp"

namespace ib_ready {

constexpr const char* worked_file = "worked";
// The Slurm scripts write the drain reason from an earlier boot to this file, unless the file already exists.
constexpr const char* earlier_drain_file = "earlier-drain";
constexpr const char* nothing_stored = "none\n";
constexpr Duration pause_after_failure = 30s;

// Only root may read the UUID. The record has a hash in its place, since all users may read the record.
static std::string read_machine_id() {
    const std::string uuid = lower(trim(read_value("/sys/class/dmi/id/product_uuid", AT_FDCWD, O_NONBLOCK).text));
    // Firmware that was never given a UUID has the same one on every board.
    const bool is_placeholder =
        uuid.find_first_not_of("0f-") == std::string::npos || uuid.ends_with("-0006-000700080009");
    return is_placeholder ? "" : format_text("{:08x}", fnv1a(uuid));
}

// Returns whether /run has a record of this machine. Users other than root take the machine's ID from that record.
bool WorkedRecord::load() {
    loaded_text_ = run_.recall_text(worked_file);
    const std::optional<WorkedPorts> loaded = parse_worked(loaded_text_);
    record_ = loaded.value_or(WorkedPorts{});
    if (!tree_.is_live())
        return loaded.has_value();
    stored_file_ = "stored-" + state_device();
    record_.host_name = short_host_name();
    const std::string id = read_machine_id();
    const bool is_of_clone = !id.empty() && !record_.machine_id.empty() && id != record_.machine_id;
    if (is_of_clone)
        record_.ports.clear();
    if (!id.empty())
        record_.machine_id = id;
    return loaded && !is_of_clone;
}

// Without a UUID, the GUID of any adapter identifies the machine. Without an adapter, the host name does.
bool WorkedRecord::is_of_this_machine(const WorkedPorts& stored, const Snapshot& snapshot) const {
    if (!stored.machine_id.empty() && !record_.machine_id.empty())
        return stored.machine_id == record_.machine_id;
    std::set<uint64_t> guids;
    for (const Port& port : snapshot.ports)
        if (port.is_infiniband() && port.node_guid.value_or(0) != 0)
            guids.insert(*port.node_guid);
    if (guids.empty())
        return stored.host_name == record_.host_name && !HostIdentity{record_.host_name, ""}.is_unnamed();
    return std::ranges::any_of(stored.ports,
                               [&](const Port& port) { return guids.contains(port.node_guid.value_or(0)); });
}

// Returns the text in /var/lib, or nothing if that cannot be read now.
std::optional<std::string> WorkedRecord::merge_stored(const Snapshot& snapshot) {
    if (!tree_.is_live() || time_since_start() < retry_at_)
        return std::nullopt;
    const FileText file = read_state_file();
    trouble_ = file.error == 0 || file.error == ENOENT
                   ? ""
                   : format_text("cannot read the record in {}, so a loss from before this boot goes unnoticed: {}",
                                 state_folder, error_text(file.error));
    if (file.error != 0) {
        retry_at_ = time_since_start() + (file.error == ETIMEDOUT ? pause_after_failure : 0s);
        return std::nullopt;
    }
    const std::optional<WorkedPorts> stored = parse_worked(file.text);
    if (stored && is_of_this_machine(*stored, snapshot))
        record_.ports = merged_worked(stored->ports, record_.ports);
    else if (stored && record_.machine_id.empty() && !snapshot.pending.empty())
        return std::nullopt; // an adapter that is still to come may show that the record is this machine's
    return stored ? file.text : nothing_stored;
}

void WorkedRecord::apply(Snapshot& snapshot, const Settings& settings) {
    const bool is_loaded = load();
    merged_text_.reset();
    if (settings.requires_what_has_worked && (!is_loaded || run_.recall_text(stored_file_).empty()))
        merged_text_ = merge_stored(snapshot);
    record_.ports = updated_worked(snapshot, settings, record_.ports);
    if (settings.requires_what_has_worked)
        record_.ports = with_ports_of_reason(snapshot, settings, record_.ports, run_.recall_text(earlier_drain_file));
    apply_worked(snapshot, settings, record_.ports);
}

void WorkedRecord::save(const Snapshot& snapshot, const Settings& settings, bool is_last_snapshot) {
    const bool is_check = settings.requires_what_has_worked;
    // An unchanged record is not written. Otherwise the monitor could undo a --forget that ran after apply().
    if (text() != loaded_text_)
        run_.keep_text(worked_file, loaded_text_ = text(), 0644);
    if (is_check) {
        if (merged_text_)
            run_.keep_text(stored_file_, *merged_text_, 0644);
        if (const std::string stored = run_.recall_text(stored_file_); !stored.empty() && store(stored))
            run_.keep_text(stored_file_, text(), 0644);
    } else if (is_last_snapshot && run_.is_saved()) {
        save_after_wait(snapshot, settings);
    }
}

// This does not mark the record as merged. Another /var may be mounted after the wait, so the first check merges again.
void WorkedRecord::save_after_wait(const Snapshot& snapshot, const Settings& settings) {
    if (!run_.recall_text(stored_file_).empty())
        return;
    const std::optional<std::string> stored = merge_stored(snapshot);
    if (!stored)
        return;
    record_.ports = updated_worked(snapshot, settings, record_.ports);
    run_.keep_text(worked_file, text(), 0644);
    store(*stored);
}

// Writes the record to /var/lib if it differs from `stored`. Returns whether it has written.
bool WorkedRecord::store(const std::string& stored) {
    if (!run_.is_saved() || record_.ports.empty() || text() == stored || time_since_start() < retry_at_)
        return false;
    const int error = write_state_file(text());
    retry_at_ = time_since_start() + (error == 0 ? 0s : pause_after_failure);
    return error == 0;
}

void WorkedRecord::forget() {
    const int state_error = remove_state_file();
    load();
    record_.ports.clear();
    // Even if /var/lib keeps its record, this boot goes on without it.
    int run_error = write_record_file(earlier_drain_file, "");
    if (run_error == 0)
        run_error = write_record_file(worked_file, text());
    if (run_error == 0)
        run_error = write_record_file(stored_file_, nothing_stored);
    if (run_error == 0)
        run_error = forget_ports_of_this_boot();
    if (run_error != 0)
        throw std::system_error(run_error, std::generic_category(), record_folder);
    if (state_error != 0)
        throw std::system_error(state_error, std::generic_category(), state_folder);
}

} // namespace ib_ready
