// A worker reads a port's files and verbs attributes through this class. Each value is read at most once in a job.
#pragma once

#include "gate/jobs.hpp"
#include "os/verbs.hpp"
#include "rules/rule.hpp"

namespace ib_ready {

class LivePort : public PortSource {
public:
    LivePort(const Tree& tree, const Job& job, int number)
        : tree_(tree), job_(job), number_(number), folder_(port_folder(job.target, number)) {}

    Result<std::string> file(const std::string& name) override { return text(folder_, name); }

    Result<std::vector<std::string>> list(const std::string& name) override {
        const Listing listing = tree_.list(folder_ + name);
        return listing.error == 0 ? listing.names : Result<std::vector<std::string>>(fault(name, listing.error));
    }

    Result<std::string> device_file(const std::string& name) override { return text(device_folder(job_.target), name); }

    Result<std::string> pci_file(const std::string& name) override {
        return job_.function_folder.empty() ? Fault{Reason::unsupported, "the device is no PCI function"}
                                            : text(job_.function_folder, name);
    }

    std::vector<std::string> pci_ancestors() override { return tree_.ancestors(job_.function_folder); }

    Result<unsigned> active_mtu() override {
        return verbs().fault ? Result<unsigned>(verbs().fault) : verbs().active_mtu;
    }

    Result<std::string> verbs_node() override { return find_verbs_node(tree_, job_.target); }

    void read_counters(const std::string& folder, const std::vector<std::string>& names, PortReading& reading) {
        const std::string path = folder_ + folder;
        for (const std::string& name : names) {
            // Duplicates are skipped, because thousands of groups may need one counter and the size of an answer is
            // limited.
            if (std::ranges::count(reading.absent_counters, name) > 0)
                continue;
            const FileText& file = read_once(path + name);
            if (const auto value = parse_number(file.text); value && file.error == 0)
                reading.counters.emplace(name, *value);
            else if (file.error == ENOENT)
                reading.absent_counters.emplace_back(name);
            else if (file.error == EINVAL || file.error == 0) // old kernels give the text "N/A (no PMA)"
                reading.counter_faults[name] = {Reason::unsupported, "the firmware refuses it"};
            else
                reading.counter_faults[name] = fault(name, file.error);
        }
    }

    const VerbsPort& verbs() {
        return verbs_ ? *verbs_ : verbs_.emplace(query_verbs_port(tree_, job_.target, number_));
    }

private:
    static Fault fault(const std::string& name, int error) {
        return error == ENOENT ? Fault{Reason::unsupported, "sysfs gives no " + name}
                               : Fault{Reason::unreadable, error_text(error)};
    }

    const FileText& read_once(const std::string& path) {
        const auto [place, is_new] = files_.try_emplace(path);
        return is_new ? place->second = tree_.read(path) : place->second;
    }

    Result<std::string> text(const std::string& folder, const std::string& name) {
        const FileText& file = read_once(folder + name);
        return file.error == 0 ? file.text : Result<std::string>(fault(name, file.error));
    }

    const Tree& tree_;
    const Job& job_;
    int number_;
    std::string folder_;
    std::map<std::string, FileText> files_;
    std::optional<VerbsPort> verbs_;
};

} // namespace ib_ready
