// The modes for people who look into a host. Only main() uses them, and each returns the exit status.
#pragma once

#include "gate/timing.hpp"
#include "run/session.hpp"

int run_status(Session& session);
int run_links(Session& session);
int run_counters(Session& session);
int run_probe(Session& session);
int run_dump(Session& session);
int run_print_config(Session& session);
int run_from_host(Session& session);

// The look of --status, with its notes on the settings.
Look status_look(Session& session, const Settings& settings, const Details& details);

// Builds in `target` the part of the tree `source` that those accesses saw. Throws std::system_error.
void write_dump_tree(const std::string& source, const std::vector<Access>& accesses, const std::string& target);
// Makes its folder too. Throws std::system_error.
void write_dump_file(const std::string& path, std::string_view text);

// For the modes that list ports rather than judge them: the same ports count, but no rule holds.
Settings without_rules(Settings settings);
// Without --timeout it goes on as long as adapters answer.
Look look_at_every_port(Session& session, const Settings& settings, const Details& details,
                        Time usual_deadline = forever);
// It holds the counted ports, narrowed by --ports if that flag is given.
Group listed_group(const Options& options, const Settings& settings);
std::vector<Port> ports_of(const Group& group, const Snapshot& snapshot);

// Runs `work` in a child, which may block, and hands each of its messages to `on_message`. A fault says why it did
// not get to its end: the deadline, 5 s without a message, or its death.
Fault run_in_child(Loop& loop, Time deadline, const Child::Body& work,
                   const std::function<void(const std::string&)>& on_message);

inline constexpr size_t screen_width = 100;

enum class Colour { plain, good, bad, muted };

struct Row {
    std::vector<std::string> cells;
    Colour colour = Colour::plain;
};

// Aligned columns. Cells may hold any bytes; they are made printable here.
std::string render_table(const std::vector<Row>& rows, bool use_colour);

std::string paint(const std::string& text, Colour colour, bool use_colour);

// The pure parts of those modes.
std::vector<std::string> lint(const Settings& settings, const Snapshot& snapshot);
std::string status_text(const Snapshot& snapshot, const Assessment& assessment, bool use_colour);
std::string links_text(const Scan& scan);
std::string links_json(const Scan& scan);

struct CounterValue {
    enum class State { ok, saturated, reset };
    std::string name;
    // Empty unless the state is ok.
    std::optional<uint64_t> value;
    State state = State::ok;
};

// Totals, or the change since `before`. Data counters become bytes.
std::vector<CounterValue> counter_values(const Counters& now, const Counters* before);

// The merged sections that are in force, with an assignment from "default" for each key that none sets.
std::vector<Section> with_defaults(const std::vector<Section>& merged, const HostIdentity& host);
// Comments on the host, the sections that it skips, and `notes`.
std::string config_preamble(const Settings& settings, const std::vector<std::string>& notes);
std::string config_text(const std::vector<Section>& sections);
// A drop-in with one group for each rate, limited to hosts of the same product. It keeps the rules of `options`.
std::string pinned_ports(const Snapshot& snapshot, const HostIdentity& host, const Options& options = {});
