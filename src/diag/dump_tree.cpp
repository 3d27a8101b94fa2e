#include "diag/dump_tree.hpp"

#include <filesystem>

namespace ib_ready {

namespace {

namespace fs = std::filesystem;

std::string failure_text(int error) { return format_text("{}{} ({})\n", dump::failed, error, error_text(error)); }

class TreeCopy {
public:
    TreeCopy(const fs::path& source, const fs::path& target)
        : source_(fs::canonical(source)), target_(fs::canonical(target)) {}

    // Of several accesses to one file, the last read that ended wins.
    void add(const Access& access) {
        const fs::path path = access.path.substr(0, access.path.find_last_not_of('/') + 1);
        const bool is_read = access.kind != Access::Kind::looked_up;
        const fs::path real = resolve(is_read ? path.parent_path() : path);
        std::error_code ignored;
        if (real.empty() || (!is_read && fs::is_directory(real, ignored)))
            return;
        const fs::path file = is_read ? real / path.filename() : real;
        if (!access.text.empty() && is_private_file(file))
            private_files_.insert(in_target(file));
        const auto [found, is_new] = files_.try_emplace(in_target(file), access);
        if (found->second.kind <= access.kind)
            found->second = access;
    }

    void write() const {
        for (const auto& [path, access] : files_) {
            if (access.kind == Access::Kind::looked_up)
                write_dump_file(path, failure_text(ENODATA));
            else if (access.kind == Access::Kind::began_read)
                write_dump_file(path, std::string(dump::stuck) + "\n");
            else if (access.error != ENOENT)
                write_dump_file(path, access.error == 0 ? access.text : failure_text(access.error),
                                private_files_.contains(path));
        }
        for (const fs::path& folder : folders_)
            if (!files_.contains(folder))
                fs::create_directories(folder);
        for (const auto& [link, text] : links_) {
            fs::create_directories(link.parent_path());
            fs::create_symlink(text, link);
        }
    }

private:
    [[nodiscard]] fs::path in_target(const fs::path& real) const {
        const fs::path relative = real.lexically_relative(source_);
        if (*relative.begin() == "..")
            return target_ / "outside" / real.relative_path();
        return relative == "." ? target_ : target_ / relative;
    }

    // Resolves the path, and records the links and folders on the way. Returns an empty path if it does not exist.
    fs::path resolve(const fs::path& path) {
        fs::path real = source_;
        for (const fs::path& part : path) {
            std::error_code error;
            const fs::path step = real / part;
            const bool is_link = fs::is_symlink(step, error);
            fs::path next = part == ".." ? real.parent_path() : step;
            if (is_link)
                next = fs::weakly_canonical(real / fs::read_symlink(step, error), error);
            if (error)
                return {};
            // As in sysfs, a link's text must end in the name of its target and not in "..", because Tree::link_name()
            // returns that last component.
            if (is_link)
                links_[in_target(step)] =
                    in_target(next).parent_path().lexically_relative(in_target(real)) / next.filename();
            real = next;
            if (fs::is_directory(real, error))
                folders_.insert(in_target(real));
        }
        return real;
    }

    fs::path source_;
    fs::path target_;
    // All paths here are in the target.
    std::map<fs::path, Access> files_;
    std::map<fs::path, fs::path> links_;
    std::set<fs::path> folders_;
    std::set<fs::path> private_files_;
};

} // namespace

bool is_private_file(const std::string& path) {
    std::error_code ignored;
    return (fs::status(path, ignored).permissions() & fs::perms::others_read) == fs::perms::none;
}

void write_dump_file(const std::string& path, std::string_view text, bool is_private) {
    fs::create_directories(fs::path(path).parent_path());
    if (const int error = replace_file(path, text, is_private ? 0600 : 0644); error != 0)
        throw std::system_error(error, std::generic_category());
}

void write_dump_tree(const std::string& source, const std::vector<Access>& accesses, const std::string& target) {
    TreeCopy copy(source, target);
    for (const Access& access : accesses)
        copy.add(access);
    copy.write();
}

} // namespace ib_ready
