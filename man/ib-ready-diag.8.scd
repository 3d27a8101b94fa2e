ib-ready-diag(8)

# NAME

ib-ready-diag - list cables and counters, test the data path, or save a host's state

# SYNOPSIS

*ib-ready* *--links* [*--hops*=_N_|*all*]++
*ib-ready* *--counters* [*--window*=_SPAN_]++
*ib-ready* *--probe*++
*ib-ready* *--dump*=_DIR_

# DESCRIPTION

These four modes of *ib-ready*(8) help you find the cause of a fault. There is no separate command called ib-ready-diag.

The modes accept the options of *ib-ready*(8), except *--host* and *--product*. The first three run for as long as they
make progress, unless you set *--timeout*. Use *--ports* to limit them to some ports.

This page uses the following terms.

*counted port*
	An InfiniBand or Omni-Path port that ib-ready checks. Ethernet ports, management ports and ports in *Ignore=* are
	not counted.

*subnet manager (SM)*
	The service that activates the ports of a fabric. Its _subnet administrator_ (SA) answers queries about the path
	between two ports.

*group*, *rule*
	A group is a *[Require]* section of the settings, and a rule is a requirement in it. See *ib-ready.conf*(5).

*verdict*, *reason*
	The verdict says whether the host is ready. A reason, such as *no-pkey*, says why it is not. *ib-ready*(8) lists the
	reasons.

# LINKS

```
ib-ready --links           # the cables of this host
ib-ready --links --hops=2  # also those of its switches
```

*--links* shows where each cable leads. *--hops* sets how far from this host the scan goes. The default is 1, and *all*
scans the whole fabric.

This mode needs root, and sends queries to the fabric. It works without an SM. It does not work on Omni-Path. If a part
of the fabric does not answer, ib-ready names that part and exits with status 1.

# COUNTERS

```
ib-ready --counters               # the totals
ib-ready --counters --window=10s  # the change in 10 s
```

*--counters* prints the counters of each counted port. Amounts of data are in bytes. The output includes the driver's
own counters from _hw\_counters_ in sysfs. Only those show retries and sequence errors.

A counter is marked _saturated_ if it has stopped at its maximum. It is marked _reset_ if it decreased during the
window. A port without counters is shown as *unsupported*, and the exit status is still 0.

# PROBE

```
srun -w gpu007 ib-ready --probe
```

*--probe* sends test data through each counted port, and measures the speed. It runs with the permissions of the user
who calls it. Run it inside a job, as above, to see the effect of that job's limits.

The probe loads one port at a time, each for about a second. This can disturb running jobs. It has three steps:

. It runs the test of *Verbs=* in *ib-ready.conf*(5), with 2 MiB of registered memory. If the port is not a full member
  of any partition, the probe stops with *no-pkey*.
. It measures the round-trip time and throughput of RDMA writes from the port to itself, with four message sizes. This
  tests the adapter and its PCIe link, but no cable. The drivers hfi1 and qib copy the data in software instead. The
  probe uses one queue pair and one CPU, so it may not reach the full rate of a fast port.
. It sends data through the switch, from each port that has passed to another port of this host. The target is the next
  port to which the SA knows a path. If the largest MTU that works is smaller than the SA reports, the result is
  *small-mtu*. This step needs root. Other users see a note instead.

The probe sends no data to the peers in *Reach=*. It only shows the MTU and rate that the SA reports for them.

The exit status is 0 if each group has at least *MinPorts=* ports up, and every port that is up passes the probe. Other
rules are not checked. If *--timeout* expires before a port is tested, that port gets the reason *no-resources*.

# DUMP

```
ib-ready --dump=dump                # on the host, as root
ib-ready --check --sysfs-root=dump  # on any machine
```

*--dump* saves the state of the host, for example for a bug report. _DIR_ must be new or empty. Run the command as root
if you can, because other users cannot read everything. The exit status is 0 if the dump was written, whatever the
verdict is.

A dump contains:

- The counters, and the part of sysfs that *--status* reads.
- _status.json_, which has the verdict.
- _ib-ready.conf_, which has the settings that apply to the host.
- _ib-ready/_, which has the host name, the records from _/run/ib-ready_, and a list of the dump's files. It also has
  the results of the rules that need more than sysfs.

A dump includes the hardware identifiers (GUIDs) of the ports, interface names and possibly serial numbers. It does not
include the fabric's management key (M\_Key). Some data on the host is readable only by root, such as the vital product
data (VPD) of the adapters. That data is protected in the same way in the dump.

Groups with *When=boot* are not checked. If the settings are invalid, ib-ready prints a warning. It then uses the last
valid settings, or else the defaults.

*--dump* waits for slow ports. It stops waiting when no read has finished for 5 s, or when *--timeout* expires. If
*--check* would give the reason *stalled*, the dump ends when that check would end.

## Replaying a dump

*--check* with *--sysfs-root*=_DIR_ gives the same verdict as the original host, and warns if the verdict differs. A
plain copy of _/sys_ is not enough for this. ib-ready rejects a dump in which a file is missing.

The replay uses the host name, the records and the settings in the dump. Use *--config* to try other settings. A read
that failed or hung on the host also fails or hangs in the replay.

Rules that need more than sysfs repeat their saved results, and send nothing to the fabric. If you change the value of
such a rule, its result is *unsupported*.

ib-ready writes dumps in format 3. That format includes the record of the ports that have worked, in _ib-ready/worked_.
So a replay reports the same lost or slow port as the host did. ib-ready can also replay formats 1 and 2, which do not
have this record.

# SEE ALSO

*ib-ready*(8), *ib-ready.conf*(5), *iblinkinfo*(8), *perfquery*(8)
