// This module serializes the messages between the program and its child processes. Both ends are the same binary, so
// the memory layout is the format.
#pragma once

#include "base/text.hpp"

#include <cstring>

// Makes a struct serializable. The structured binding fails to compile unless every field is listed.
// NOLINTBEGIN(*-macro-parentheses): a type name cannot be parenthesised
#define IB_WIRE_FIELDS(Type, ...)                                         \
    template <typename Stream> void fields(Stream& stream, Type& whole) { \
        auto& [__VA_ARGS__] = whole;                                      \
        wire::transfer_all(stream, __VA_ARGS__);                          \
    }
// NOLINTEND(*-macro-parentheses)

namespace ib_ready::wire {

class Encoder {
public:
    void raw(const void* data, size_t size) { bytes.append(static_cast<const char*>(data), size); }
    std::string bytes;
};

class Decoder {
public:
    explicit Decoder(std::string_view bytes) : rest_(bytes) {}
    [[nodiscard]] bool at_end() const { return rest_.empty(); }
    void raw(void* data, size_t size) {
        if (size > rest_.size())
            throw std::runtime_error("a message from a child process is cut short");
        std::memcpy(data, rest_.data(), size);
        rest_.remove_prefix(size);
    }

private:
    std::string_view rest_;
};

template <typename Value, template <typename...> typename Kind> inline constexpr bool is_a = false;
template <template <typename...> typename Kind, typename... Parts>
inline constexpr bool is_a<Kind<Parts...>, Kind> = true;

template <typename Stream, typename Value> void transfer(Stream& stream, Value& value);

template <typename Stream, typename... Values> void transfer_all(Stream& stream, Values&... values) {
    (wire::transfer(stream, values), ...);
}

// Writes or reads the value, depending on the stream. A struct that is not trivially copyable needs IB_WIRE_FIELDS.
template <typename Stream, typename Value> void transfer(Stream& stream, Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
        stream.raw(&value, sizeof value);
    } else if constexpr (is_a<Value, std::optional>) {
        bool present = value.has_value();
        wire::transfer(stream, present);
        if (present)
            wire::transfer(stream, value ? *value : value.emplace());
    } else if constexpr (is_a<Value, std::basic_string> || is_a<Value, std::vector>) {
        size_t size = value.size();
        wire::transfer(stream, size);
        value.resize(size);
        if constexpr (is_a<Value, std::basic_string>)
            stream.raw(value.data(), size);
        else
            for (auto& item : value)
                wire::transfer(stream, item);
    } else if constexpr (is_a<Value, std::map>) {
        std::vector<std::pair<typename Value::key_type, typename Value::mapped_type>> items(value.begin(), value.end());
        wire::transfer(stream, items);
        value.insert(items.begin(), items.end());
    } else if constexpr (is_a<Value, std::pair>) {
        transfer_all(stream, value.first, value.second);
    } else {
        fields(stream, value);
    }
}

template <typename Value> std::string pack(Value value) {
    Encoder encoder;
    wire::transfer(encoder, value);
    return std::move(encoder.bytes);
}

template <typename Value> Value unpack(std::string_view bytes) {
    Value value{};
    Decoder decoder(bytes);
    wire::transfer(decoder, value);
    return value;
}

} // namespace ib_ready::wire
