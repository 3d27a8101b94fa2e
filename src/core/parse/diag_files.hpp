// The files that ib-ready shares with infiniband-diags.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace ibready {

// Lines of `0xGUID "name"`; the first entry for a GUID wins. Throws UsageError.
std::map<uint64_t, std::string> parse_node_name_map(std::string_view text, const std::string& path);

// The m_key line of ibdiag.conf. Throws UsageError, which never shows the key.
std::optional<uint64_t> parse_ibdiag_mkey(std::string_view text, const std::string& path);

} // namespace ibready
