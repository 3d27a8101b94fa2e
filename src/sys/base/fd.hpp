// Ownership of descriptors and C handles.
#pragma once

#include <memory>
#include <string>
#include <system_error>
#include <unistd.h>
#include <utility>

namespace ibready {

class Fd {
public:
    Fd() = default;
    explicit Fd(int number) : number_(number) {}
    Fd(const Fd&) = delete;
    Fd& operator=(const Fd&) = delete;
    Fd(Fd&& other) noexcept : number_(other.release()) {}
    Fd& operator=(Fd&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Fd() {
        if (number_ >= 0)
            ::close(number_);
    }

    [[nodiscard]] int get() const { return number_; }
    int release() { return std::exchange(number_, -1); }
    explicit operator bool() const { return number_ >= 0; }

private:
    int number_ = -1;
};

template <auto Release> struct Releaser {
    template <typename Object> void operator()(Object* object) const { Release(object); }
};

template <typename Object, auto Release> using Handle = std::unique_ptr<Object, Releaser<Release>>;

inline std::string error_text(int error) {
    return std::generic_category().message(error);
}

} // namespace ibready
