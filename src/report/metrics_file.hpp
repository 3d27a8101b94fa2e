// Textfile=. A child writes it, since the folder may be on a network file system that is slow or has hung.
#pragma once

#include "os/child.hpp"
#include "report/logger.hpp"

class MetricsFile {
public:
    // One that `stays` keeps the file to itself: other runs may judge by other rules.
    MetricsFile(Loop& loop, Logger& logger, bool stays) : loop_(loop), logger_(logger), stays_(stays) {}

    // Never waits. While a write runs, only the latest text is kept for the next.
    void write(const std::string& path, std::string text);
    // Before the program ends: runs the loop until the last text is written, but not for long. A slow writer goes
    // on alone.
    void flush();

private:
    void start();
    void report(const std::string& why);

    Loop& loop_;
    Logger& logger_;
    bool stays_;
    std::optional<Claims> claims_;
    std::string path_;
    std::optional<std::string> waiting_;
    std::optional<Child> writer_;
    Time started_{};
    bool flushing_ = false;
};
