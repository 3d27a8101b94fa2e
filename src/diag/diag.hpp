// The diagnostic modes. Only main.cpp calls the run_ functions, which return the exit status.
#pragma once

#include "gate/timing.hpp"
#include "os/run_in_child.hpp"
#include "run/session.hpp"

int run_status(Session& session);
int run_links(Session& session);
int run_counters(Session& session);
int run_probe(Session& session);
int run_dump(Session& session);
int run_print_config(Session& session);
int run_from_host(Session& session);
int run_check_config(Session& session);

// A check, plus the hints and the notes on the settings that --status shows.
Look status_look(Session& session, const Settings& settings, const Details& details, const WaitsOn& waits_on = {});

// Builds in `target` a copy of what `accesses` saw of the tree `source`. Throws std::system_error.
void write_dump_tree(const std::string& source, const std::vector<Access>& accesses, const std::string& target);
// Creates missing parent folders. Throws std::system_error.
void write_dump_file(const std::string& path, std::string_view text, bool is_private = false);
// Whether other users than its owner and group are kept from reading the file.
bool is_private_file(const std::string& path);

// For the modes that list ports rather than judge them: the same ports count, but no rule applies.
Settings without_rules(Settings settings);
// Without --timeout, the look ends at `usual_deadline`, or earlier once the remaining reads have stalled.
Look look_at_every_port(Session& session, const Settings& settings, const Details& details,
                        Time usual_deadline = forever);
// The group of ports to list: the counted ports, narrowed by --ports if that flag is given.
Group listed_group(const Options& options, const Settings& settings);
std::vector<Port> ports_of(const Group& group, const Snapshot& snapshot);

inline constexpr size_t screen_width = 100;

enum class Colour { plain, good, bad, muted };

struct Row {
    std::vector<std::string> cells;
    Colour colour = Colour::plain;
};

// Aligned columns. Cells may hold any bytes, and are escaped here.
std::string render_table(const std::vector<Row>& rows, bool use_colour);

std::string paint(const std::string& text, Colour colour, bool use_colour);

// A mistake in the settings, and the file and line that have it.
struct Flaw {
    std::string origin;
    std::string text;
    bool another_key_may_mend = false;
};

// The flaws that show without a host too. The snapshot may be empty.
std::vector<Flaw> flaws_of(const Settings& settings, const Snapshot& snapshot);
// Those, and what keeps the settings from working on this host.
std::vector<std::string> lint(const Settings& settings, const Snapshot& snapshot);

// The pure parts of the modes, declared here for the unit tests.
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

// The merged sections that are in force. Each key that is not set gets an assignment whose origin is "default".
std::vector<Section> with_defaults(const std::vector<Section>& merged, const HostIdentity& host);
// The comment lines that head a printed configuration: the host, the skipped sections, and `notes`.
std::string config_preamble(const Settings& settings, const std::vector<std::string>& notes);
std::string config_text(const std::vector<Section>& sections);
// A drop-in with one group for each rate, limited to hosts of the same product. Rule flags are copied into each group.
std::string pinned_ports(const Snapshot& snapshot, const HostIdentity& host, const Options& options = {});
