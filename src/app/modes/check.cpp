#include "app/look.hpp"
#include "app/modes/modes.hpp"
#include "app/sources.hpp"
#include "core/wait/gate.hpp"

namespace ibready {

int run_check(Context& context) {
    const Settings settings = load_settings(context.options, context.host);
    const Look look = look_once(context, settings, context.extras(), deadline_of(context, settings, single_look_limit));
    context.print_verdict(look.snapshot, look.assessment);

    // The host's metrics file is root's to keep, and no place for the verdict on a stand-in tree.
    const bool own_file = context.options.sets("Textfile") || !context.options.config.empty();
    if (own_file || (geteuid() == 0 && context.tree.is_live()))
        if (const std::string trouble = context.write_metrics(settings, look.snapshot, look.assessment);
            !trouble.empty())
            context.warn(trouble);
    return look.assessment.status();
}

} // namespace ibready
