#include "base/text.hpp"

#include "base/time.hpp"
#include "catch.hpp"
#include "config/diag_files.hpp"
#include "config/options.hpp"
#include "model/sysfs_values.hpp"

namespace ib_ready {

TEST_CASE("foreign text becomes printable ASCII without quotes") {
    CHECK(printable("a\nREADY=1\x1b[0m\"'|\xff") == R"(a\x0aREADY=1\x1b[0m\x22\x27\x7c\xff)");
    CHECK(printable(printable("\n\"")) == printable("\n\""));
}

TEST_CASE("an escaped glob matches its text and no other") {
    for (const std::string text : {"a*b", "rack[1]", "what?", "back\\slash"}) {
        CHECK(glob_matches(glob_escape(text), text));
        CHECK_FALSE(glob_matches(glob_escape(text), "axb"));
    }
}

TEST_CASE("lists and paragraphs keep to their width") {
    CHECK(enumerate({"one", "two", "three", "four"}, 10) == "one, two and 2 more");
    CHECK(wrap("aaa bbb ccc ddd", 7, 2) == "aaa bbb\n  ccc\n  ddd\n");
    CHECK(clip("abcdefgh", 6) == "abc...");
}

TEST_CASE("time spans") {
    CHECK(parse_timespan("90") == Duration(90s));
    CHECK(parse_timespan("1min 30s") == Duration(90s));
    CHECK(parse_timespan("1.5MIN") == Duration(90s));
    CHECK(parse_timespan("Infinity") == forever);
    for (const char* bad : {"", "-1", "1.", "1.2.3", "s", "5 parsecs", "99999999999999999999", "300000y"})
        CHECK_FALSE(parse_timespan(bad));
    CHECK(format_timespan(250ms) == "250ms");
    CHECK(format_timespan(59999ms) == "59.9s");
    CHECK(format_timespan(200s) == "3min 20s");
    CHECK(time_after(forever - 1s, 2s) == forever);
}

TEST_CASE("sysfs values") {
    CHECK(parse_state("5: ACTIVE_DEFER") == 5);
    CHECK(parse_state("-1: UNKNOWN") == -1);
    CHECK_FALSE(parse_state("ACTIVE"));
    CHECK(parse_lid("0x10001") == 0x10001U);
    CHECK_FALSE(parse_lid("0x100000001"));
    CHECK(parse_thousandths("2.5 Gb/sec (1X SDR)") == 2500U);
    CHECK_FALSE(parse_thousandths("Unknown"));
    CHECK(parse_gid("fe80:0000:0000:0000:0002:c903:0000:1234").value().guid == 0x0002c90300001234U);
    CHECK(is_pci_address("10000:1a:00.0"));
    CHECK_FALSE(is_pci_address("mlx5_core.sf.2"));
}

TEST_CASE("VPD that breaks off clears no function") {
    const std::string whole("\x82\x02\0xx\x90\x03\0VA\0\x78", 12);
    CHECK(judge_vpd(whole) == Vpd::ordinary);
    for (size_t size = 0; size < whole.size(); ++size)
        CHECK(judge_vpd(whole.substr(0, size)) == Vpd::failed);
    CHECK(judge_vpd("\x82\xff\xffSMDL=SW_MNG") == Vpd::management);
}

TEST_CASE("the files of infiniband-diags") {
    const auto names = parse_node_name_map("# map\n0x10 \"leaf 1\" # rack\r\n\n0x10 \"again\"\n17 \"b\"", "map").names;
    CHECK(names == std::map<uint64_t, std::string>{{16, "leaf 1"}, {17, "b"}});
    CHECK_THAT(parse_node_name_map("\nleaf 0x10", "map").warning, StartsWith("map:2:"));
    CHECK(parse_ibdiag_mkey("#m_key=1\nCA=mlx5_0\nm_key = 0x2a\n", "conf") == 42U);
    CHECK_THROWS_WITH(parse_ibdiag_mkey("m_key=secret", "conf"), !Has("secret"));
}

} // namespace ib_ready
