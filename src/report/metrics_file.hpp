// Textfile=. A child writes it, since the folder may be on a network file system that is slow or has hung.
#pragma once

#include "os/child.hpp"
#include "report/logger.hpp"

class MetricsFile {
public:
    // One that `stays` keeps the file to itself: other runs may judge by other rules.
    MetricsFile(Loop& loop, Logger& logger, bool stays)
        : loop_(loop), logger_(logger), claims_(stays ? std::make_unique<Claims>() : nullptr) {}

    // Never waits. While a write runs, only the latest text is kept for the next.
    void write(const std::string& path, std::string text);
    // Before the program ends: runs the loop until the last text is written, but not for long. A slow writer goes
    // on alone.
    void flush();

private:
    void hold_claim(const std::string& claim);
    void start();
    void report(const std::string& why);

    Loop& loop_;
    Logger& logger_;
    std::unique_ptr<Claims> claims_;
    std::string claim_;
    std::string path_;
    std::optional<std::string> waiting_;
    std::optional<Child> writer_;
    Time started_{};
    bool flushing_ = false;
};
