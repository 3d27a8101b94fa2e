// This module writes the file of Textfile=. A child process does each write, since the folder may be on a network file
// system that hangs.
#pragma once

#include "os/child.hpp"
#include "os/claims.hpp"
#include "report/logger.hpp"

namespace ib_ready {

class MetricsFile {
public:
    // The monitor reserves its file, so that a run with other rules does not overwrite it.
    MetricsFile(Loop& loop, Logger& logger, bool reserves_file)
        : loop_(loop), logger_(logger), claims_(reserves_file ? std::make_unique<Claims>() : nullptr) {}

    // This never blocks. While a writer is busy, only the latest text is kept for the next write. An empty path means
    // that there is no file.
    void write(const std::string& path, std::string text);
    // Call this before the program ends. It waits briefly for the last write. A slow writer continues after the program
    // has ended.
    void flush();

private:
    void reserve(const std::string& file_id);
    void start_writer();
    void on_message(const std::optional<std::string>& message);
    void log_failure(const std::string& why);

    Loop& loop_;
    Logger& logger_;
    std::unique_ptr<Claims> claims_;
    std::string reserved_id_;
    std::string path_;
    std::optional<std::string> next_text_;
    std::optional<Child> writer_;
    Time started_{};
    bool flushing_ = false;
};

} // namespace ib_ready
