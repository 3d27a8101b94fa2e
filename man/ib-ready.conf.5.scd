ib-ready.conf(5)

# NAME

ib-ready.conf - the settings of ib-ready

# DESCRIPTION

*ib-ready*(8) works without settings. Use _/etc/ib-ready.conf_ to change its timeout, or to require more of a host. This
example requires eight ports at the NDR rate on 64 hosts. Any eight such ports are enough. All other hosts use the
defaults.

```
[Require rails]
Host=gpu[001-064]
MinPorts=8
MinRate=NDR
```

After a change, run *ib-ready --check-config* to look for mistakes. *ib-ready --print-config* shows the settings that
apply to this host.

This page uses the following terms.

*group*, *rule*
	Each *[Require]* section defines a group of ports. The example has one group, called "rails". A rule is a
	requirement for each port of a group, such as *MinRate=*.

*subnet manager (SM)*
	The service that activates the ports of a fabric, such as OpenSM. Its _subnet administrator_ (SA) answers queries,
	for example about the path between two ports.

*LID*, *GUID*
	The local identifier (LID) is the address that the SM gives to a port. The GUID is the permanent 64-bit identifier
	of a port or an adapter.

*counted*
	A counted port is a port that ib-ready checks. Ethernet ports, management ports and ports in *Ignore=* are not
	counted. *ib-ready*(8) has the full list.

*ready*
	A counted port is ready when it is ACTIVE, knows the LID of an SM, and meets its rules. A host is ready when each
	group has enough ready ports.

*wait*, *gate*
	A wait is a run of *ib-ready* without a mode. It reads, or _polls_, the ports until the host is ready. The gate is
	_ib-ready.service_, which runs a wait at boot. It _opens_ when the host is ready, and _gives up_ when its timeout
	expires.

*check*, *monitor*
	A check is a run with *--check*, *--status*, *--monitor* or *--dump*. It reports the present state. ib-ready's Slurm
	scripts use a check to decide whether to drain the node. The monitor is _ib-ready-monitor.service_, which repeats
	the check.

*verbs*
	The programming interface through which jobs use a port. Each adapter has a _verbs device_ in _/dev/infiniband_.

*virtual function (VF)*
	A virtual adapter that a physical adapter provides through SR-IOV, usually for a virtual machine.

*rail*
	One of several ports that connect a node to the compute fabric. A GPU node often has one rail for each GPU.

*M\_Key*
	The management key. Some fabrics require it in management queries, like a password.

A result such as *slow-link* or *unsupported* is a _reason_ why a host is not ready. REASONS in *ib-ready*(8) explains
each one.

# DEFAULTS IN CHECKS

Suppose that a host has no settings, eight ports in use, and one port without a cable. A check prints *ready: 8/8
ports*. After one link is lost, the check prints:

```
no-link: mlx5_3:1 has no link to a switch (7/8 ports ready)
```

By default, a check requires that everything that has worked on this host still works. For this, ib-ready keeps a record
of the ports; see THE RECORD OF WHAT HAS WORKED in *ib-ready*(8). Four settings have a stricter default in checks:

*MinPorts=*
	The largest number of ports that have been up at the same time on this host, and at least 1. Ports in *Ignore=* are
	not included. This default does not apply to a group with *Ports=*.

*MinRate=*
	The best rate that the port has had. A slower port fails as *slow-link*.

*MaxFlaps=*
	*3/1h*. A port that loses its link more than three times in an hour fails as *flapping*.

*Verbs=*
	A port that has had a verbs device in sysfs must still have it. Otherwise the port fails as *no-verbs*. ib-ready
	does not open or test the device.

A wait does not use these defaults, and neither does *--check* with *--unit*. Both require only one port by default. So
the stricter defaults never delay a boot or a mount.

If a host may run with a lost port, because its ports are redundant, set *MinPorts=1* in each group that includes those
ports. Limit the section with *Host=*, because *MinPorts=1* also makes a host without InfiniBand fail.

If you have removed a port or lowered its rate on purpose, run *ib-ready --forget*.

The defaults apply to each group separately. A setting in a group replaces the default only in that group. A port that
is in no group cannot make the host fail.

In a check, a group with neither *Ports=* nor *MinPorts=* applies its rules to every port that is up. For example,
*MinRate=NDR* alone fails on a host that also uses a slower storage port. To avoid that, name the fast ports in
*Ports=*, or set *MinPorts=*.

ib-ready skips a default if it cannot read the value, if the counter has stopped at its maximum, or if the port has no
history. A default never causes exit status 3, which means "cannot tell".

A diskless node loses its record when it reboots. If ib-ready has drained the node in Slurm, it restores the record from
the drain reason. Otherwise a check does not notice a port that is already dead at boot. So set *MinPorts=* on diskless
nodes.

# FILES AND PRECEDENCE

ib-ready reads its settings from these sources. A later source overrides an earlier one.

. _/etc/ib-ready.conf_. There is a commented example in _/usr/share/ib-ready/ib-ready.conf_.
. Drop-ins, in the order of their file names. These are the files _ib-ready.conf.d/\*.conf_ under _/usr/lib_,
  _/usr/local/lib_, _/run_ and _/etc_.
. The kernel command line. Write *ib_ready.* and then the name of the flag, as in *ib_ready.timeout=5min*.
. Flags on the command line of *ib-ready*.

If several drop-ins have the same file name, ib-ready reads only the one in the last of those directories. To disable a
drop-in, create a link to _/dev/null_ with the same name in a later directory.

Some settings take a list, such as *Ports=*. In files, each assignment adds to the list. A list on the kernel command
line or in flags replaces the earlier list. An empty value resets any setting.

*ib_ready.infiniband=off* on the kernel command line turns all checks off. It works even if the other settings are
invalid.

# SYNTAX

The files have the syntax of systemd's unit files. Times are written as in systemd too: *90*, *90s* or *1min 30s*. A
comment must be on a line of its own. Separate the items of a list with spaces or commas. A value can be in quotes, and
a backslash at the end of a line continues the line. CRLF line endings and a byte-order mark are accepted.

Sections with the same name are merged. Group names, the names of ports and *Neighbor=* are case-sensitive. Keys,
keywords such as *yes*, and the values of *Host=* and *Product=* are not.

## Invalid settings

An unknown key or an invalid value is an error, even in a section for other hosts. ib-ready then exits with status 2.
So the gate fails at once, and the boot does not wait for InfiniBand.

The monitor, the Slurm scripts and the check for NHC (Node Health Check) keep working. They use the last valid settings
of this boot, or else the defaults. If they find a fault, the node is drained, and the reason says that the settings are
invalid. The node is not resumed until you fix the settings.

## Selecting ports

*Ports=* and *Ignore=* take a list of _selectors_:

```
mlx5_0                    all ports of this device
mlx5_0:1                  port 1 of this device
mlx5_*                    all devices that match
pci:0000:1a:00.0          all ports at this PCI address
pci:0000:1a:00.0:2        port 2 at this PCI address
pci:0000:1a:*             all PCI addresses that match
guid:0x0002c90300001234   a port GUID or a node GUID
```

A selector names an RDMA device, not a network interface such as ib0. Prefer PCI addresses, because udev may rename
devices. Also, only an address can match an adapter whose driver has not started.

## Selecting hosts

Any section can have *Host=*, *Product=* or both. The section then applies only to hosts that match. ib-ready skips the
other sections before it merges sections of the same name. You cannot negate a condition.

*Host=*
	A list of short host names, shell-style patterns or Slurm host lists. An example is *Host=login\* gpu[001-016,033]
	r[1-2]n[08-11]*.

	Brackets can mean a pattern or a host list. They mean a host list if they contain a comma, or a range whose end has
	two or more digits. So *node[12]* is a pattern that matches node1 and node2. A host list cannot contain wildcards.

	ib-ready warns if a pattern looks like a mistyped host list or cannot match any host. It also warns if Slurm would
	match this host but the pattern does not.

	A range needs brackets, with no space before them. *gpu001-064* is the name of one host, and *gpu [001-064]* is two
	items. *--check-config* reports both mistakes.

	The gate and the monitor read the settings again when the host name changes. But a host that gets its name from DHCP
	may still have no name when its ports are ready. ib-ready then skips these sections and logs a warning. On such
	hosts, use *Product=* or *Unmatched=fail*.

*Product=*
	The product name in _/sys/class/dmi/id/product_name_, or a shell-style pattern for it. For several products, repeat
	the key or use commas, as in *Product=DGX H100, DGX A100*. Spaces do not separate names.

	A comma is part of the name if it is inside parentheses or brackets, or between two digits, as in *VMware7,1*. The
	value is not split if one of its parts would have only wildcards. ib-ready also compares the whole value as one
	name.

# [Gate]

The settings in this section apply to the whole host. Each heading shows the key and its flag.

*InfiniBand=*, *--infiniband* (default: auto)
	With *auto*, a host without InfiniBand passes. With *required*, such a host fails. With *off*, every host passes as
	*no-infiniband*.

	The default changes to *required* if a group that applies has *Ports=*, or a number in *MinPorts=*.

*Timeout=*, *--timeout* (default: 180s)
	How long a wait lasts before it gives up. With *0*, ib-ready polls once. With *infinity*, it never gives up.

	A waiting gate also delays logins and cloud-init; see WHAT A WAITING GATE DELAYS in *ib-ready*(8). If you use
	Slurm's power saving, ResumeTimeout must be longer than the boot plus this timeout.

*Wait=*, *--wait* (default: yes)
	With *no*, a wait polls once and logs the result. The boot then continues, even if the host is not ready. This
	setting does not affect checks.

*Settle=*, *--settle* (default: 0)
	A wait ends only when the host has stayed ready for this long. Checks ignore this setting.

	The time starts again if a required port loses its link or has new link errors. It also starts again if a query of
	*LiveSM=* or *Reach=* gets no answer. Those rules send a query about every 2 s during this time.

*Unmatched=*, *--unmatched* (default: pass)
	What happens on a host that has InfiniBand, if no *[Require]* section applies to it. With *pass*, the host uses the
	defaults. With *fail*, it fails as *no-rules*. Use *fail* to notice a host that your *Host=* lines miss.

	With *fail*, give every *[Require]* section a *Host=* or *Product=*. A section without them applies to all hosts, so
	no host could fail. For hosts that need no rules, write a named section that has only *Host=*; see EXAMPLES. A
	section counts as a match whatever its *When=* is, and so does a rule flag.

*Ignore=*, *--ignore*
	Selectors of the ports that ib-ready does not count. This setting does not lower a number in *MinPorts=*.

*Textfile=*, *--textfile*
	The file to which ib-ready writes Prometheus metrics. ib-ready replaces the file atomically. If the monitor runs,
	only the monitor writes the file. Otherwise the gate writes it, and so does each check that root runs without rule
	flags.

	A slow write never delays the boot. It delays the exit of ib-ready by at most 0.5 s, and continues in the background
	for up to 30 s.

	The units can write to _/run/ib-ready/_. They can also write to _/var/lib/prometheus/node-exporter/_,
	_/var/lib/node_exporter/_ and _/var/lib/node-exporter/_, if the directory exists when the unit starts. For another
	directory, add a drop-in with ReadWritePaths= to _ib-ready.service_, _ib-ready-retry.service_ and
	_ib-ready-monitor.service_.

*MKeyFile=*, *--mkey-file*
	A file of mode 600 that contains the M\_Key as one number. Without this setting, ib-ready uses m\_key from
	_/etc/infiniband-diags/ibdiag.conf_.

	Do not put the file under _/root_ or _/run/user_, because the units cannot see those directories. Do not put it on a
	network file system, because the gate runs before that is mounted.

	If a rule needs the key, an invalid key file counts as invalid settings; see SYNTAX. The rules that need no key
	still apply. The monitor and *--retry* read the file again when it changes.

	Some fabrics give each port its own M\_Key, at protection level 2 or 3. One key is not enough there, so *Neighbor=*
	and *--links* do not work. *Reach=* works for peers that share a partition with the port. *LiveSM=* works, but it
	takes 1 s longer and shows no GUID or priority of the SM. The SM may log a wrong key for each port and each run.

*NodeNameMap=*, *--node-name-map* (default: /etc/rdma/ib-node-name-map)
	A file with names for switches and hosts, in the format that *ibnetdiscover*(8) uses. *--links* shows these names
	instead of the node descriptions. ib-ready skips invalid lines with a warning.

# [Monitor]

*Interval=*, *--interval* (default: 10s)
	The time between two polls of the monitor.

*Events=*, *--events* (default: no)
	With *yes*, the monitor also polls at once when a port, a device or an interface changes. For this it keeps the
	verbs devices and netlink sockets open. The drivers then cannot be unloaded while the monitor runs.

# [Require]

Each *[Require* _NAME_*]* section is a group of ports with its own rules. The host is ready only if every group has
enough ready ports.

A *[Require]* section without a name is the _unnamed group_. Flags such as *--min-ports* change this group. The unnamed
group applies if it has a setting, or if no other group applies.

This table shows what each rule needs. "History" means that root is needed only to record the link's history; see LINK
HISTORY.

```
Rule            Requires          Root      Packets    Module
MinRate=        a link rate       no        no
FullPCIe=       full PCIe speed   no        no
MinPCIe=        a PCIe speed      no        no
MinFirmware=    a firmware        no        no
MinMTU=         a port MTU        no        no         ib_uverbs
PKey=           partitions        no        no
Verbs=          use by a job      no        to itself  ib_uverbs
Interface=      an IP address     no        no         ib_ipoib
MaxFlaps=       few link losses   history   no
MaxLinkErrors=  few link errors   history   no
LiveSM=         a running SM      yes       yes        ib_umad
Reach=          routes to peers   yes       yes        ib_umad
Neighbor=       the right cable   yes       yes        ib_umad
```

Every rule applies at boot and in checks, unless its group has *When=*. ib-ready's Slurm Prolog runs a check. If you use
it, the rules also run at the start of each job.

The last three rules send queries to the fabric. They send only Get requests, which change nothing. They use the M\_Key
if the fabric has one. These rules give *unsupported* on Omni-Path, and if ib-ready was built without fabric support.
They also give *unsupported* on a port that libibumad cannot find. That library finds only the first 64 ports of a host,
including VFs. From rdma-core 64 on, it finds 192.

*Ports=*, *--ports*
	Selectors of the ports in this group. Without this setting, the group has every counted port.

*MinPorts=*, *--min-ports* (default: 1)
	How many ports of the group must be ready. The value is a number or *all*.

	If the group has *Ports=*, the default is *all*. Otherwise the default is 1 in a wait. In a check, it is the largest
	number of ports that have been up at the same time; see DEFAULTS IN CHECKS. So writing *MinPorts=1* is not the same
	as leaving it out. It tells ib-ready that one port is enough in checks too.

	*all* includes adapters that have no driver yet, and PCI adapters that have disappeared in this boot. It cannot
	include an adapter that never appeared. For example, with *Ports=mlx5_[0-7]*, a host that has only two such ports
	passes. So prefer a number, or selectors without wildcards.

	ib-ready counts ports, not cables. A Socket Direct card uses several PCI slots, and may show one cable as a port in
	each slot.

*When=*, *--when* (default: always)
	With *boot*, the group applies only in waits, and to the units listed in its *Units=*. Other checks ignore the
	group. With *check*, the group applies only in the other modes. It can drain a node, but it never delays the boot or
	a unit.

	Use this setting in named groups. If it excludes the unnamed group from a run, ib-ready rejects rule flags in that
	run.

*Units=*, *--units*
	The units that depend on this group, such as *mnt-home.mount lnet.service*. This setting affects only units with the
	drop-in _storage.conf_ or _slurmd-strict.conf_; see HOLDING A UNIT in *ib-ready*(8).

	Such a unit first waits until the gate has opened or given up. It then waits only for the groups that list it. If no
	group lists it, the unit waits for all groups with *When=always*.

*MinRate=*, *--min-rate*
	The minimum link rate. Give it in Gb/s, as *200*, *200G* or *200 Gb/s*. You can also use the name of a rate with
	four lanes: SDR, DDR, QDR, FDR10, FDR, EDR, HDR, NDR or XDR. HDR100 and NDR200 are accepted too.

	In a check, the default is the best rate that the port has had. To allow a lower rate, set that rate here.

	Linux 6.1 reports an XDR link as SDR. Omni-Path does not report lanes that fail after the link is up.

*FullPCIe=*, *--full-pcie* (default: no)
	With *yes*, the PCIe link of the adapter must run at the adapter's full width and speed. Each further link between
	the adapter and the CPU must have at least the same bandwidth. The message names the slowest link. ib-ready skips
	bridges that report no link.

	If the slot is slower than the adapter by design, use *MinPCIe=* instead. Use neither rule in a virtual machine that
	reports invented values for its bridges.

*MinPCIe=*, *--min-pcie*
	A PCIe generation and width, such as *Gen5x16*. Each link between the adapter and the CPU must have at least that
	bandwidth. Only the bandwidth matters, so a Gen5x8 link meets *Gen4x16*.

*MinFirmware=*, *--min-firmware*
	A list of minimum firmware versions, such as *28.39.1002 20.40.1000*. The first number of a version identifies the
	family of the adapter. An adapter fails if its running firmware is older than the version for its family, or if its
	family is not listed. If you list a family twice, the higher version applies.

	Update the firmware before you raise this setting. Otherwise every node is drained.

*MinMTU=*, *--min-mtu*
	The minimum active MTU of the port, from 256 to 4096. ib-ready must open the verbs device to read the MTU. If other
	processes use all contexts of the adapter, the result is *no-resources*.

*PKey=*, *--pkey*
	The partitions that the port must be in. Write each partition key in hexadecimal, with 0x. For example, *0x0012*
	accepts a limited or a full member. *0x8012* is the same key with bit 15 set, and requires a full member.

*Verbs=*, *--verbs* (default: no)
	With *yes*, ib-ready tests that the job of an ordinary user can use the port. It requires all of the following:

	- All users can open the verbs device, and can read the files in _/etc/libibverbs.d_.
	- libibverbs can load a provider library for the adapter.
	- The port is a full member of a partition.
	- Memory can be registered with the adapter.
	- A message of 4096 bytes from the port to itself arrives unchanged.

	Do not use this rule if only one Unix group may open the verbs devices, or if hosts are limited members on purpose.
	In a container, pass the verbs device in.

	The message never leaves the adapter. With the drivers hfi1 and qib, it does not even leave the driver. So the rule
	does not test cables, switches or peers. It also does not test PSM2 or OPX, which do not use verbs. To test a job's
	own limits, container and libraries, run *ib-ready --probe* inside the job.

	If a locked-memory limit or an rdma cgroup stops the test, the result is *no-resources*. If the device's mode allows
	access but access is denied, the result is *no-access*. If the adapter has no free context or queue pair, the result
	is *no-verbs*, even if a job is using them.

	ib-ready checks the file modes at every poll. It runs the rest of the test when the link comes up, during *Settle=*,
	and before the gate opens. The monitor repeats the test every 10 minutes, or every minute while it fails.

	Without this setting, a check requires only that a port does not lose its verbs device. *Verbs=no* turns that off
	too.

*Interface=*, *--interface*
	Network interfaces that must have a carrier and an IP address. A link-local or tentative address is not enough. Use
	this rule for IP over InfiniBand (IPoIB), as in *Interface=ib0*. No port of the group is ready until all these
	interfaces are.

	*ib0:carrier* requires no address. *ib0:mtu=4092* also requires at least that MTU. You can name any kind of
	interface, an alternative name, or a child interface such as ib0.8012.

*MaxFlaps=*, *--max-flaps*
	How often a port may lose its link, as _COUNT_/_SPAN_. For example, *2/1h* allows two losses in the last hour. With
	*0/10min*, a port fails for ten minutes after each loss. ib-ready reads the losses from the counter link\_downed.

	In a check, the default is *3/1h*. See LINK HISTORY.

*MaxLinkErrors=*, *--max-link-errors*
	How many link errors a port may have, as _COUNT_/_SPAN_, such as *100/1h*. ib-ready adds up these counters, if the
	port has them: symbol\_error, port\_rcv\_errors, link\_error\_recovery, local\_link\_integrity\_errors and
	excessive\_buffer\_overrun\_errors.

	On Omni-Path, link\_error\_recovery and local\_link\_integrity\_errors also increase on a healthy link. This rule
	and *Settle=* ignore them there.

*LiveSM=*, *--live-sm* (default: no)
	With *yes*, the master SM must answer a query. Without this rule, ib-ready does not notice a dead SM, because ports
	stay ACTIVE.

	Put this rule in a group with *When=boot*. Otherwise an SM failover drains every node, and the Slurm Prolog queries
	the SM at the start of each job.

	ib-ready queries the SA, which answers only on the master. It also sends an SMInfo query. If that query is answered,
	the answer must say MASTER. SMInfo may need the M\_Key. It also needs QP0, the queue pair for subnet management. VFs
	and multi-plane adapters have no QP0.

	Each port sends 2 or 3 queries, and more during *Settle=*. While the SM does not answer, a node sends about one
	query every 6 s. _/usr/share/doc/ib-ready/docs/performance.md_ has measurements.

*Reach=*, *--reach*
	The LIDs or port GUIDs of peers that must answer a query. A peer needs no special software. ib-ready asks the SA for
	the LID of a GUID.

	An answer shows that there is a route to the peer. It does not show that both ports share a partition. The query
	uses the partition key of the path, or for a plain LID the port's first key. If the peer rejects that key, ib-ready
	sends a query with the M\_Key after 1 s.

	You can also set requirements for the path. For example, *7:mtu=4096:rate=200* requires that MTU and that rate on
	the path to LID 7. This finds a slow switch on the way. Each suffix is optional, and takes the values of *MinMTU=*
	or *MinRate=*.

	The SA reports these values for one path. They are not measured. So a peer with a suffix fails while the SM is down.
	An SM reports too low a rate for a speed that it does not know. OpenSM knows NDR from version 3.3.24 on, and does
	not know XDR.

*Neighbor=*, *--neighbor*
	Where the cable must lead. For example, *leaf01[7]* means port 7 of the switch whose node description is leaf01.
	Instead of the description, you can give a shell-style pattern or a GUID. The port is optional. Digits in brackets
	at the end always mean the port.

	In the value, *%H* stands for the short host name, *%d* for the device name, and *%%* for a percent sign. This rule
	needs QP0, so it does not work on a VF or a multi-plane adapter.

# EXAMPLES

## A cloud VM

The adapter of a virtual machine may appear late in the boot. Without *InfiniBand=required*, the gate would open at
once, as on a host without InfiniBand.

```
[Gate]
InfiniBand=required
Timeout=10min
```

## An unused port

This host uses only Ethernet, but one spare port is still in InfiniBand mode. Without *Ignore=*, the gate would wait for
that port.

```
[Gate]
Ignore=pci:0000:3b:00.1
```

## One file for a cluster

A host with InfiniBand fails if no *[Require]* section applies to it. A host that has only Ethernet needs no section,
and passes at once.

```
[Gate]
Unmatched=fail

# CPU nodes must have InfiniBand. They mount Lustre over IPoIB.
[Gate]
Host=cn[0001-1024]
InfiniBand=required

[Require cpu]
Host=cn[0001-1024]
Interface=ib0

# GPU nodes need all eight rails. Because of Ports=, a
# storage port cannot take the place of a lost rail.
[Require rails]
Product=DGX*H100
Ports=pci:0000:18:00.0 pci:0000:40:00.0 pci:0000:4f:00.0
Ports=pci:0000:5e:00.0 pci:0000:9a:00.0 pci:0000:c0:00.0
Ports=pci:0000:ce:00.0 pci:0000:dc:00.0
MinRate=NDR
FullPCIe=yes

# Their two storage ports are redundant, so one is enough.
[Require storage]
Product=DGX*H100
Ports=pci:0000:29:00.0 pci:0000:aa:00.0
MinPorts=1

# These hosts use the defaults.
[Require other]
Host=login* sm1 sm2

# These hosts start their SM after network-online.target.
[Gate]
Host=sm1 sm2
Wait=no
```

## An exception for one host

This section lets gpu007 run with seven of its eight rails. It must have the same name as the section that it changes,
and must come after it. For example, put it in _/etc/ib-ready.conf.d/zz-gpu007.conf_.

```
[Require rails]
Host=gpu007
MinPorts=7
```

# LINK HISTORY

*MaxFlaps=* and *MaxLinkErrors=* need a history of the port's counters. The history starts when a run as root applies
the rule and first finds the port up. It continues if somebody resets a counter. A reboot clears the history. So does
*ib-ready --forget*, which you can run after you replace a cable.

Only root updates the history. Other users read it, and get *no-access* if it is not enough to decide.

ib-ready dates a link loss by the poll that finds it. If two polls are more than _SPAN_ apart, only a share of the
losses between them is counted. For example, with a _SPAN_ of one hour and polls two hours apart, half of them are
counted. So run the monitor, or run a check as root more often than once in each _SPAN_.

The history has up to 64 entries for each counter. Beyond that, ib-ready merges entries. A merged entry can count for up
to a third longer than _SPAN_.

A counter is _saturated_ when it has stopped at its maximum. The port then fails until you reset the counter with
*perfquery -R* and run *ib-ready --forget*. If that maximum is not above _COUNT_, ib-ready ignores the counter and logs
a warning instead. The result is *unsupported* if the port has no usable counter, or if its firmware refuses to report
one of them.

The default *MaxFlaps=3/1h* of checks uses the same history. It never gives *no-access* or *unsupported*, and it ignores
a saturated counter.

# LIMITS

Settings that exceed one of these limits are invalid:

- All files together can have 1 MiB.
- A name or a pattern can have 256 bytes. Any other value or list item can have 4096 bytes.
- One host can have 16384 groups, 16384 selectors and 16384 rules. Each item of a list counts as one.
- One host can have 1024 items of *Interface=* and *Reach=* together.

# SEE ALSO

*ib-ready*(8), *ib-ready-diag*(8), *systemd.syntax*(7), *systemd.time*(7)

_/usr/share/doc/ib-ready/docs/guide.md_ shows common tasks step by step.
