#include "sys/local/host.hpp"

#include <sys/utsname.h>

namespace ibready {

HostIdentity host_identity(const Tree& tree) {
    utsname system{};
    uname(&system);
    const std::string name = system.nodename;
    HostIdentity host{name.substr(0, name.find('.')), tree.text("class/dmi/id/product_name")};
    if (host.product.empty())
        host.product = tree.text("devices/virtual/dmi/id/product_name");
    return host;
}

} // namespace ibready
