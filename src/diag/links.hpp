// --links lists what is cabled to what, from this host outward.
#pragma once

#include "fabric/walk.hpp"
#include "run/session.hpp"

namespace ib_ready {

int run_links(Session& session);

std::string links_text(const Scan& scan);
std::string links_json(const Scan& scan);

} // namespace ib_ready
