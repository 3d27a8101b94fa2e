// This module writes the files of a dump, and its copy of sysfs.
// The copy has only folders, plain files and internal links, so that tar and git can carry it.
#pragma once

#include "os/tree.hpp"

namespace ib_ready {

// Builds in `target` a copy of what `accesses` saw of the tree `source`. Throws std::system_error.
void write_dump_tree(const std::string& source, const std::vector<Access>& accesses, const std::string& target);
// Creates missing parent folders. Throws std::system_error.
void write_dump_file(const std::string& path, std::string_view text, bool is_private = false);
// Whether the file's mode denies read access to users outside its owner and group.
bool is_private_file(const std::string& path);

} // namespace ib_ready
