#include "app/context.hpp"

#include "core/output/json.hpp"
#include "core/output/metrics.hpp"
#include "core/output/status.hpp"
#include "core/settings/error.hpp"
#include "core/text.hpp"
#include "sys/local/host.hpp"
#include "sys/process/child.hpp"
#include "sys/report/terminal.hpp"

namespace ibready {

Context::Context(Options given)
    : options(std::move(given)), tree(options.sysfs_root, Tree::Reads::never_block), record(tree.is_live()),
      host(host_identity(tree)) {
    // A mistyped root would otherwise pass as a host without InfiniBand.
    if (!tree.is_live() && access((options.sysfs_root + "/.").c_str(), F_OK) < 0)
        throw UsageError("ib-ready: --sysfs-root=" + printable(options.sysfs_root) + ": " + error_text(errno));
    if (!tree.is_live() && tree.access_error("class") == ENOENT && tree.access_error("bus") == ENOENT)
        warn(options.sysfs_root + " has neither class/ nor bus/; is it really a sysfs tree?");
}

bool Context::print(const std::string& text) const {
    const int error = options.quiet ? 0 : write_all(STDOUT_FILENO, text);
    if (error != 0 && error != EPIPE)
        warn("cannot write to standard output: " + error_text(error));
    return error == 0 || error == EPIPE;
}

void Context::warn(const std::string& message) const {
    if (!options.quiet)
        Terminal().print("ib-ready: " + printable(message));
}

Extras Context::extras() const {
    Extras extras;
    extras.guids = extras.rate = options.format == Format::json;
    extras.status = options.mode == Mode::status;
    return extras;
}

void Context::print_verdict(const Snapshot& snapshot, const Assessment& assessment) const {
    if (options.format == Format::json)
        print(verdict_json(snapshot, assessment));
    else if (options.format == Format::nagios)
        print(nagios_line(assessment));
    else if (options.format == Format::prometheus)
        print(prometheus_text(snapshot, assessment, record.boot_wait()));
    else if (options.mode == Mode::status)
        print(status_text(snapshot, assessment, wants_colour(STDOUT_FILENO)));
    else
        print(assessment.line() + "\n");
}

std::string Context::write_metrics(const Settings& settings, const Snapshot& snapshot, const Assessment& assessment,
                                   Duration limit) const {
    if (settings.textfile.empty())
        return "";
    const std::string metrics = prometheus_text(snapshot, assessment, record.boot_wait());
    // In a child, since the folder may be on a network file system that has hung.
    const auto error = run_within(limit, [&] { return std::to_string(replace_file(settings.textfile, metrics)); });
    if (error == "0")
        return "";
    return "cannot write the metrics to " + settings.textfile + ": " +
           (error ? error_text(std::stoi(*error)) : "the write does not return");
}

} // namespace ibready
