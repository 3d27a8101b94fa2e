ib-ready-diag(8)

# NAME

ib-ready-diag - list cables and counters, test the data path, or record a host

# SYNOPSIS

*ib-ready* *--links* [*--hops*=_N_|*all*]++
*ib-ready* *--counters* [*--window*=_SPAN_]++
*ib-ready* *--probe*++
*ib-ready* *--dump*=_DIR_

# DESCRIPTION

These modes take the options of *ib-ready*(8), but for *--host* and *--product*. The first three run as long as they
make progress, or until *--timeout*, and *--ports* narrows their list.

# LINKS

*--links* lists the cables from this host outward: 1 hop, the default, is its own, and 2 adds those of its
switches. It needs root but no subnet manager, and does not work on Omni-Path. A scan with gaps names them and exits 1.

# COUNTERS

*--counters* prints each counted port's totals, or their change over _SPAN_, with data in bytes. The driver's
_hw\_counters_ are included; only they show retries and sequence errors. A counter stuck at its maximum is
_saturated_, and one that went down within the window _reset_. A port with none is *unsupported*, and the status stays 0.

# PROBE

*--probe* tests and times each counted port as the calling user; run it inside a job to see that job's limits.
It loads each port in turn for about a second, and may disturb jobs.

. It takes the steps of *Verbs=*, with 2 MiB of registered memory. A limited member stops at *no-pkey*.
. It measures the round trip and throughput of RDMA writes from the port to itself, for four sizes. This tests the
  adapter and PCIe, and no cable; hfi1 and qib copy in software. Its one queue pair and processor may not fill a fast port.
. Each port that has passed sends across the switch, to the next one to which the SA gives a path. If the largest MTU
  that works is below the SA's, that is *small-mtu*. Peers of *Reach=* get no traffic; only the SA's figures are shown.
  This step needs root, and other users get a note.

The status is 0 if each group has its *MinPorts=* up, and every port that is up passes. No other rule is judged. Ports
that *--timeout* left no time for are *no-resources*.

# DUMP

*--dump* records what *--status* reads, and the counters, in a new or empty _DIR_. Run it as root if you can. The
status is 0 once it is written, whatever the verdict. Groups with *When=boot* are not judged. Under bad settings it
warns, and goes by the last good ones or the defaults.

It waits for slow ports until no read has ended for 5 s, or until *--timeout*. If a check would say *stalled*, it ends
when the check would.

Beside the sysfs tree are _status.json_, the settings in force as _ib-ready.conf_, and in _ib-ready/_ the host's name,
its records from _/run_, the findings of rules that need more than sysfs, and a list of contents. A dump has GUIDs,
interface names and perhaps serial numbers, but no M\_Key. What other users may not read on the host, such as the VPD,
they may not read in the dump.

*--check* *--sysfs-root*=_DIR_ gives the same verdict elsewhere, which a tar of _/sys_ does not, and warns if it does
not. It uses the dump's host name and records, and its settings unless *--config* is given. A read that failed or hung
does so again. Rules that need more than sysfs repeat their findings and send nothing; with another value they are
*unsupported*. A dump that has lost a file is refused.

A dump of format 3, the present format, has the record of what has worked in _ib-ready/worked_. A replay therefore
reports the same lost or slow port as the host did. Dumps of formats 1 and 2 have no such record, and can still be
replayed.

# SEE ALSO

*ib-ready*(8), *ib-ready.conf*(5), *iblinkinfo*(8), *perfquery*(8)
