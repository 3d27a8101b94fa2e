#include "rules/all_rules.hpp"

namespace ib_ready {

// NOLINTBEGIN(*-redundant-declaration): these declarations are redundant only in a unity build
extern const Setting min_rate_setting, full_pcie_setting, min_pcie_setting, min_firmware_setting, min_mtu_setting,
    pkey_setting, verbs_setting, interface_setting, max_flaps_setting, max_link_errors_setting, live_sm_setting,
    reach_setting, neighbor_setting;
// NOLINTEND(*-redundant-declaration)

std::vector<Setting> rule_settings() {
    return {min_rate_setting, full_pcie_setting, min_pcie_setting,  min_firmware_setting, min_mtu_setting,
            pkey_setting,     verbs_setting,     interface_setting, max_flaps_setting,    max_link_errors_setting,
            live_sm_setting,  reach_setting,     neighbor_setting};
}

} // namespace ib_ready
