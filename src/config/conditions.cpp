#include "config/conditions.hpp"

#include "config/host_list.hpp"
#include "model/values.hpp"

namespace ib_ready {

namespace {

// A leading ! or ^ looks like a negation, but as a glob would match nothing.
void reject_negation(std::string_view glob) {
    if (glob.starts_with('!') || glob.starts_with('^'))
        throw BadValue("a glob on what is meant; there is no negation");
}

bool host_matches(const std::string& pattern, const std::string& name) {
    return is_host_list(pattern) ? host_list_contains(pattern, name) : glob_matches(pattern, name);
}

// Splits a list such as "DGX H100, DGX A100". Some names contain commas, so a comma in brackets ("Standard PC (Q35,
// 2009)") or between digits ("VMware7,1") does not split. Returns no items if one of them would match every product.
std::vector<std::string> product_items(const std::string& value) {
    std::vector<std::string> items(1);
    int depth = 0;
    for (size_t at = 0; at < value.size(); ++at) {
        depth += value[at] == '(' || value[at] == '[' ? 1 : 0;
        depth -= value[at] == ')' || value[at] == ']' ? 1 : 0;
        const bool is_in_number = at > 0 && std::isdigit(value[at - 1]) != 0 && std::isdigit(value[at + 1]) != 0;
        if (value[at] == ',' && depth <= 0 && !is_in_number)
            items.emplace_back();
        else
            items.back() += value[at];
    }
    for (std::string& item : items)
        item = std::string(trim(item));
    std::erase(items, "");
    const auto is_bare_wildcard = [](const std::string& item) {
        return item.find_first_not_of("*?") == std::string::npos;
    };
    return std::ranges::any_of(items, is_bare_wildcard) ? std::vector<std::string>() : items;
}

// A product name may contain brackets or commas, so it is also compared literally and as a whole.
bool product_matches(const std::string& pattern, const std::string& name) {
    const auto matches = [&](const std::string& item) { return item == name || glob_matches(item, name); };
    return matches(pattern) || std::ranges::any_of(product_items(pattern), matches);
}

// A condition without patterns is met by every host.
template <typename Match> bool is_met(const std::vector<std::string>& patterns, const std::string& name, Match match) {
    return patterns.empty() ||
           std::ranges::any_of(patterns, [&](const auto& item) { return match(lower(item), lower(name)); });
}

// Distinguishes an intended glob from a mistyped host list such as [001-O64]. In an intended glob, no character appears
// twice, each range rises and has two digits or two letters, and no single letter is mixed with digits.
bool is_plausible_bracket(std::string_view inside) {
    const auto is_digit = [&](size_t at) { return std::isdigit(inside[at]) != 0; };
    const bool has_digits = inside.find_first_of("0123456789") != std::string_view::npos;
    std::set<char> named;
    for (size_t first = 0, last = 0; first < inside.size(); first = last + 1) {
        last = std::isalnum(inside[first]) != 0 && inside.substr(first + 1).starts_with('-') ? first + 2 : first;
        if (last >= inside.size() || inside[last] < inside[first] || is_digit(first) != is_digit(last))
            return false;
        if (last == first && has_digits && std::isalpha(inside[first]) != 0)
            return false;
        for (char letter = inside[first]; letter <= inside[last]; ++letter)
            if (!named.insert(letter).second)
                return false;
    }
    return !named.empty();
}

// Returns why the glob looks wrong for any host name, or "".
std::string_view glob_flaw(std::string_view glob) {
    for (size_t at = 0; at < glob.size(); ++at) {
        if (glob[at] == '[' && glob.find(']', at) != std::string_view::npos) {
            const size_t open = std::exchange(at, glob.find(']', at));
            if (!is_plausible_bracket(glob.substr(open + 1, at - open - 1)))
                return "looks like a mistyped host list, and is taken as a glob";
        } else if (std::string_view("@+!^[]").find(glob[at]) != std::string_view::npos) {
            return "can match no host name";
        }
    }
    return "";
}

bool slurm_would_match(const std::string& glob, const std::string& name) try {
    return has_wildcard(glob) && host_list_contains(glob, name);
} catch (const BadValue&) {
    return false;
}

} // namespace

std::string with_range_brackets(const std::string& item) {
    const size_t dash = item.rfind('-');
    if (dash == std::string::npos || dash == 0 || has_wildcard(item))
        return "";
    const size_t start = item.find_last_not_of("0123456789", dash - 1) + 1;
    const auto first = parse_digits(item.substr(start, dash - start));
    const auto last = parse_digits(item.substr(dash + 1));
    return first && last && *first < *last ? item.substr(0, start) + "[" + item.substr(start) + "]" : "";
}

void add_hosts(Section& section, std::string_view value) {
    if (value.empty())
        section.hosts.clear();
    for (const std::string& item : host_items(value)) {
        reject_negation(item);
        if (item.size() > longest_value)
            throw BadValue(
                format_text("a glob of at most {} bytes, or a host list of at most {}", longest_glob, longest_value));
        if (item.find('.') != std::string::npos || (!is_host_list(item) && !is_name_pattern(item)))
            throw BadValue("short host names without the domain, as globs or host lists, such as login* gpu[01-16]");
        if (is_host_list(item))
            host_list_size(item); // throws if the list is malformed
        else
            check_glob(item);
        section.hosts.push_back(item);
    }
}

void add_product(Section& section, std::string_view value) {
    if (std::ranges::any_of(value, [](unsigned char byte) { return byte < ' ' || byte > '~'; }) ||
        value.starts_with('"') || value.starts_with('\''))
        throw BadValue("one product name or glob, in plain ASCII");
    reject_negation(value);
    check_glob_length(value);
    if (value.empty())
        section.products.clear();
    else
        section.products.emplace_back(value);
}

bool is_for_product(const Section& section, const std::string& product) {
    return is_met(section.products, product, product_matches);
}

// Trying each item on each name would be too slow for a large fleet with a section for each rack or host.
std::set<std::string> hosts_meeting(const std::vector<std::string>& items, const std::set<std::string>& names) {
    std::set<std::string> found;
    for (const std::string& given : items) {
        const std::string item = lower(given);
        if (is_host_list(item) && host_list_size(item) <= static_cast<double>(names.size())) {
            std::ranges::copy_if(expand_host_list(item), std::inserter(found, found.end()),
                                 [&](const std::string& name) { return names.contains(name); });
            continue;
        }
        const std::string prefix = item.substr(0, item.find_first_of("*?["));
        for (auto name = names.lower_bound(prefix); name != names.end() && name->starts_with(prefix); ++name)
            if (host_matches(item, *name))
                found.insert(*name);
    }
    return found;
}

std::string unmet_condition(const Section& section, const HostIdentity& host) {
    if (!is_met(section.hosts, host.short_name, host_matches))
        return "Host=" + join(section.hosts, " ");
    return is_for_product(section, host.product) ? "" : "Product=" + join(section.products, " or ");
}

std::vector<std::string> host_warnings(const std::vector<Section>& sections, const HostIdentity& host) {
    std::vector<std::string> warnings;
    if (host.is_unnamed() &&
        std::ranges::any_of(sections, [](const Section& section) { return !section.hosts.empty(); }))
        warnings.emplace_back(
            "this host has no name yet, so sections with Host= may be missed; Product= needs no name");
    for (const Section& section : sections) {
        const bool is_missed = !is_met(section.hosts, host.short_name, host_matches);
        for (const std::string& item : section.hosts) {
            std::string flaw(is_host_list(item) ? "" : glob_flaw(lower(item)));
            if (is_missed && !is_host_list(item) && slurm_would_match(lower(item), lower(host.short_name)))
                flaw = "is a glob, in which brackets match one character, so it misses " + excerpt(host.short_name) +
                       "; write a lone number without brackets";
            if (const std::string range = with_range_brackets(item);
                is_missed && slurm_would_match(lower(range), lower(host.short_name)))
                flaw = "is the name of one host; for a range, write " + range;
            if (item.starts_with('[') && item.find_first_not_of("[]0123456789,-") == std::string::npos)
                flaw = "is a number without a name; remove the space or comma before the bracket";
            if (!flaw.empty())
                warnings.push_back(
                    format_text("{}: in Host= of {}, {} {}", section.origin, section.header(), item, flaw));
        }
    }
    return warnings;
}

} // namespace ib_ready
