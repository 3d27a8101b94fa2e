// One function for each mode. Each returns the exit status.
#pragma once

#include "app/context.hpp"

namespace ibready {

int run_wait(Context& context);
// --retry: a wait that outlasts bad settings too.
int run_retry(Context& context);
// --check and --status.
int run_check(Context& context);
int run_monitor(Context& context);
int run_links(Context& context);
int run_counters(Context& context);
int run_print_config(Context& context);

} // namespace ibready
