#include "config/diag_files.hpp"

#include "os/files.hpp"

#include <functional>
#include <sys/stat.h>

namespace ib_ready {

// Calls `visit` with each line that is neither blank nor a comment, and with the line's "FILE:LINE".
static void for_each_entry(std::string_view text, const std::string& path,
                           const std::function<void(std::string_view, const std::string&)>& visit) {
    size_t number = 0;
    for (const std::string_view raw : split_lines(text)) {
        ++number;
        const std::string_view line = trim(raw.substr(0, raw.find('#')));
        if (!line.empty())
            visit(line, printable(path) + ":" + std::to_string(number));
    }
}

NodeNameMap parse_node_name_map(std::string_view text, const std::string& path) {
    NodeNameMap map;
    size_t bad_lines = 0;
    for_each_entry(text, path, [&](std::string_view line, const std::string& origin) {
        const std::string_view first = line.substr(0, line.find_first_of(" \t\""));
        std::string_view name = trim(line.substr(first.size()));
        name.remove_prefix(name.starts_with('"') ? 1 : 0);
        name = name.substr(0, name.find('"'));
        const auto guid = parse_number(first);
        if (guid && !name.empty())
            map.names.emplace(*guid, name);
        else if (++bad_lines == 1)
            map.warning = origin + ": expected a GUID and a name in quotes, not " + excerpt(line) + "; skipping it";
    });
    if (bad_lines > 1)
        map.warning += format_text(" and {} more like it", bad_lines - 1);
    return map;
}

std::optional<uint64_t> parse_ibdiag_mkey(std::string_view text, const std::string& path) {
    std::optional<uint64_t> mkey;
    for_each_entry(text, path, [&](std::string_view line, const std::string& origin) {
        const std::vector<std::string> words = split(line, " \t=");
        if (words.empty() || words[0] != "m_key")
            return;
        mkey = words.size() == 2 ? parse_number(words[1]) : std::nullopt;
        if (!mkey)
            throw UsageError(origin + ": expected m_key=NUMBER");
    });
    return mkey;
}

std::string mkey_path(const Settings& settings) {
    return settings.mkey_file.empty() ? "/etc/infiniband-diags/ibdiag.conf" : settings.mkey_file;
}

Result<uint64_t> load_mkey(const Settings& settings) {
    const std::string path = mkey_path(settings);
    const FileText file = read_file_or_pipe(path, 65536);
    if (settings.mkey_file.empty())
        return parse_ibdiag_mkey(file.text, path).value_or(0);
    if (file.error == EACCES)
        return Fault{Reason::no_access, "cannot ask the fabric: only root can read " + path};
    const std::string label = printable(path) + ": MKeyFile= ";
    struct stat status {};
    if (file.error != 0 || stat(path.c_str(), &status) < 0)
        throw UsageError(label + "cannot be read: " + error_text(file.error != 0 ? file.error : errno));
    if ((status.st_mode & (S_IRWXG | S_IRWXO)) != 0 || (status.st_uid != 0 && status.st_uid != geteuid()))
        throw UsageError(label + "must belong to root and be closed to all others (chmod 600)");
    const auto bare = parse_number(trim(file.text));
    const auto mkey = bare ? bare : parse_ibdiag_mkey(file.text, path);
    if (!mkey)
        throw UsageError(label + "must hold one number, such as 0x1234");
    return *mkey;
}

} // namespace ib_ready
