#include "app/modes/modes.hpp"
#include "app/narrator.hpp"
#include "core/settings/error.hpp"
#include "sys/base/loop.hpp"
#include "sys/local/host.hpp"
#include "sys/report/notifier.hpp"

#include <csignal>

namespace ibready {

int run_retry(Context& context) {
    // That file may be a pipe, which would read as empty the second time.
    if (!context.options.config.empty())
        return run_wait(context);

    Narrator narrator(context);
    while (true) {
        try {
            return run_wait(context);
        } catch (const UsageError& error) {
            narrator.tell_trouble(error.what());
            Notifier().status(error.what());
        }
        unblock_signal(SIGTERM);
        unblock_signal(SIGINT);
        sleep(1);
        context.host = host_identity(context.tree);
    }
}

} // namespace ibready
