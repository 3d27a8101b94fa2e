#include "app/look.hpp"
#include "app/modes/modes.hpp"
#include "app/sources.hpp"
#include "core/wait/gate.hpp"

#include <algorithm>

namespace ibready {
namespace {

// The host's metrics file is root's to keep, and no place for a verdict on another tree or by other rules.
bool keeps_metrics(const Context& context) {
    const Options& options = context.options;
    const bool own_rules = std::any_of(options.assignments.begin(), options.assignments.end(),
                                       [](const Assignment& flag) { return flag.setting->key != "Timeout"; });
    return options.sets("Textfile") ||
           (!own_rules && (!options.config.empty() || (geteuid() == 0 && context.tree.is_live())));
}

} // namespace

int run_check(Context& context) {
    const Settings settings = load_settings(context.options, context.host);
    const Look look = look_once(context, settings, context.extras(), deadline_of(context, settings, single_look_limit));
    context.print_verdict(look.snapshot, look.assessment);

    if (keeps_metrics(context))
        if (const std::string trouble = context.write_metrics(settings, look.snapshot, look.assessment);
            !trouble.empty())
            context.warn(trouble);
    return look.assessment.status();
}

} // namespace ibready
