#include "os/unit_name.hpp"

#include "os/files.hpp"

#include <systemd/sd-login.h>

namespace ib_ready {

std::string own_unit_name() {
    char* unit = nullptr;
    if (sd_pid_get_unit(0, &unit) < 0)
        return "";
    const Handle<char, std::free> owner(unit);
    return unit;
}

} // namespace ib_ready
