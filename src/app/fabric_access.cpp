#include "app/fabric_access.hpp"

#include "core/parse/diag_files.hpp"
#include "core/settings/error.hpp"
#include "core/text.hpp"

#include <sys/stat.h>

namespace ibready {
namespace {

constexpr const char* ibdiag_conf = "/etc/infiniband-diags/ibdiag.conf";
constexpr size_t key_file_limit = 65536;

void load_mkey_file(const std::string& path, FabricOptions& options) {
    const FileText file = read_file_or_pipe(path, key_file_limit);
    if (file.error == EACCES) {
        options.mkey_fault = {Reason::no_access, "cannot ask the fabric: only root can read " + path};
        return;
    }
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
    options.mkey = *mkey;
}

} // namespace

FabricOptions fabric_options(const Tree& tree, const Settings& settings, unsigned tries, Time deadline) {
    FabricOptions options;
    options.stand_in = tree.stand_in();
    options.tries = tries;
    // A little early, so that a silence is reported as such.
    options.deadline = deadline == forever ? forever : deadline - std::min<Duration>(deadline / 10, 100ms);
    if (settings.mkey_file.empty())
        options.mkey = parse_ibdiag_mkey(read_file_or_pipe(ibdiag_conf, key_file_limit).text, ibdiag_conf).value_or(0);
    else
        load_mkey_file(settings.mkey_file, options);
    return options;
}

} // namespace ibready
