#include "os/unit_name.hpp"

#include "os/files.hpp"

#include <systemd/sd-login.h>

std::string own_unit_name() {
    char* unit = nullptr;
    if (sd_pid_get_unit(0, &unit) < 0)
        return "";
    const Handle<char, std::free> owner(unit);
    return unit;
}
