// This module reads the files that ib-ready shares with infiniband-diags: the M_Key and the node name map.
#pragma once

#include "model/settings.hpp"

namespace ib_ready {

std::string mkey_path(const Settings& settings);
// Reads the M_Key from MKeyFile= or ibdiag.conf. No flag or setting holds the key, since every user can read those.
Result<uint64_t> load_mkey(const Settings& settings);

struct NodeNameMap {
    std::map<uint64_t, std::string> names;
    // Names the first malformed line, if any.
    std::string warning;
};

// Parses lines of the form `0xGUID "name"`. The first entry for a GUID wins.
NodeNameMap parse_node_name_map(std::string_view text, const std::string& path);

// Parses the m_key line of ibdiag.conf. An error message never shows the key.
std::optional<uint64_t> parse_ibdiag_mkey(std::string_view text, const std::string& path);

} // namespace ib_ready
