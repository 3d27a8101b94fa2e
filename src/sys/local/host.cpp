#include "sys/local/host.hpp"

#include <sys/utsname.h>

namespace ibready {

std::string short_host_name() {
    utsname system{};
    uname(&system);
    const std::string name = system.nodename;
    return name.substr(0, name.find('.'));
}

HostIdentity host_identity(const Tree& tree) {
    HostIdentity host{short_host_name(), tree.text("class/dmi/id/product_name")};
    if (host.product.empty())
        host.product = tree.text("devices/virtual/dmi/id/product_name");
    return host;
}

} // namespace ibready
