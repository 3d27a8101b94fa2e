// This module has what the JSON outputs share. Keys may be added, but never changed. A value that was not read is null.
// Include it only from source files, because nlohmann/json.hpp is slow to compile.
#pragma once

#include "model/snapshot.hpp"

#include <nlohmann/json.hpp>

namespace ib_ready {

#if NLOHMANN_JSON_VERSION_MAJOR == 3 && NLOHMANN_JSON_VERSION_MINOR < 9
using Json = nlohmann::json; // as on EL8; keys come sorted
#else
using Json = nlohmann::ordered_json;
#endif

inline constexpr int schema = 1;

// Returns one line of ASCII, so that control codes from firmware or the fabric cannot reach a terminal. Invalid UTF-8
// becomes U+FFFD.
inline std::string document(const Json& object) {
    return object.dump(-1, ' ', true, Json::error_handler_t::replace) + "\n";
}

template <typename Value> Json nullable(const std::optional<Value>& value) { return value ? Json(*value) : Json(); }

template <typename Value, typename Convert> Json nullable(const std::optional<Value>& value, Convert convert) {
    return value ? Json(convert(*value)) : Json();
}

template <typename Item, typename Convert> Json array_of(const std::vector<Item>& items, Convert convert) {
    Json array = Json::array();
    for (const Item& item : items)
        array.push_back(convert(item));
    return array;
}

inline Json unless_empty(std::string_view text) { return text.empty() ? Json() : Json(std::string(text)); }

// Converts Mb/s to Gb/s, or MT/s to GT/s. A whole number is printed without a fraction.
inline Json thousands(uint32_t value) { return value % 1000 == 0 ? Json(value / 1000) : Json(value / 1000.0); }

inline std::string_view node_type_name(NodeType type) {
    if (type == NodeType::switch_node)
        return "switch";
    return type == NodeType::router ? "router" : "ca";
}

inline Json end_json(const CableEnd& end) {
    return {{"description", nullable(end.name ? end.name : end.description)},
            {"node_description", nullable(end.description)},
            {"guid", format_guid(end.node_guid)},
            {"port_guid", format_guid(end.port_guid)},
            {"type", unless_empty(node_type_name(end.type))},
            {"port", end.port},
            {"lid", nullable(end.lid)}};
}

} // namespace ib_ready
