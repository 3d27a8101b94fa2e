ib-ready.conf(5)

# NAME

ib-ready.conf - the rules by which ib-ready judges a host

# EXAMPLE

In _/etc/ib-ready.conf_, this asks for eight fast ports on GPU nodes. Other hosts use the defaults.
*ib-ready --print-config* shows what is in force, and *ib-ready --check-config* looks for mistakes.

```
[Require rails]
Host=gpu[001-064]
MinPorts=8
MinRate=NDR
```

# RULES

```
Rule            Asks for          Root      Sends packets  Needs
MinRate=        a link rate       no        no
FullPCIe=       full PCIe speed   no        no
MinPCIe=        a PCIe speed      no        no
MinFirmware=    a firmware        no        no
MinMTU=         a port MTU        no        no             ib_uverbs
PKey=           partitions        no        no
Verbs=          use by a job      no        to itself      ib_uverbs
Interface=      an IPoIB address  no        no             ib_ipoib
MaxFlaps=       few link losses   to count  no
MaxLinkErrors=  few link errors   to count  no
LiveSM=         a subnet manager  yes       yes            ib_umad
Reach=          routes to peers   yes       yes            ib_umad
Neighbor=       the right cable   yes       yes            ib_umad
```

Every rule applies at boot and in checks, unless its group has *When=*. The Slurm Prolog is a check, so with it the rules
also run at each job start.

The last three send only Get requests, with the fabric's M\_Key if it has one. They are *unsupported* on Omni-Path, in
a build without them, and on a port that libibumad cannot find: it finds a host's first 64, VFs included, or 192 from
rdma-core 64 on.

# DEFAULTS IN CHECKS

Take a host with no settings, eight ports in use, and one port without a cable. A check gives *ready: 8/8 ports*. After
one link is lost, the check gives:

```
no-link: mlx5_3:1 has no link to a switch (7/8 ports ready)
```

A _check_ is *--check*, *--status*, *--monitor* or *--dump*. A check requires that what has worked on this machine still
works. For this, ib-ready keeps a record of the ports; see THE RECORD OF WHAT HAS WORKED in *ib-ready*(8). Four keys have
a different default in checks:

*MinPorts=*
	The most ports that have been up at the same time on this machine, and at least 1. Ports in *Ignore=* are not
	included. This default does not apply to a group with *Ports=*.

*MinRate=*
	The best rate that the port has had. A slower port fails as *slow-link*.

*MaxFlaps=*
	*3/1h*. A port with more link losses fails as *flapping*.

*Verbs=*
	A port that has had a verbs device in sysfs must still have it, or it fails as *no-verbs*. The device is not
	opened or tested.

A wait, such as the one at boot, does not use these defaults. Neither does *--check* *--unit*. Both require one port by
default, so the defaults of checks never delay a boot or a mount.

A default fails a port only on evidence. ib-ready skips the default if it cannot read the value, if the counter is
saturated, or if the port has no history. A default never causes exit status 3.

The defaults apply to each group separately. A key that a group sets replaces the default in that group only. A port
that is in no group is not judged.

A group with neither *Ports=* nor *MinPorts=* applies its rules to every port that is up. For example, *MinRate=NDR*
alone fails the check on a host that also uses a slower storage port. Name the fast ports with *Ports=*, or set
*MinPorts=*.

If the ports of a host are redundant, set *MinPorts=1* in each such group. To accept a port that you have removed or
slowed down on purpose, run *ib-ready --forget*.

A diskless node loses the record when it reboots. If ib-ready has drained the node in Slurm, the reason of the drain
replaces the record. Otherwise a check does not notice a port that is already dead at boot, so set *MinPorts=* there.

# SOURCES

A later source wins:

. _/etc/ib-ready.conf_; _/usr/share/ib-ready/ib-ready.conf_ is a commented example
. _ib-ready.conf.d/\*.conf_ under _/usr/lib_, _/usr/local/lib_, _/run_ and _/etc_, in the order of
  their names. Of files with one name only the last folder's is read; a link to _/dev/null_ masks it.
. *ib_ready.*_FLAG_=_VALUE_ on the kernel command line, such as *ib_ready.timeout=5min*
. Flags

In files a list key appends, and an empty value resets any key. A list on the kernel command line or in flags
replaces the earlier one.
*ib_ready.infiniband=off* works even if the files or other *ib_ready.* words are bad.

# SYNTAX

The syntax and time spans are systemd's: *90*, *90s*, *1min 30s*. CRLF, a byte-order mark, quoted values and lines
continued with a backslash are accepted. A comment needs a line of its own. Lists are split at spaces and commas.
Sections of one name merge. Letter case matters in selectors, group names and *Neighbor=*, but not in keys, keywords,
*Host=* or *Product=*.

An unknown key or a bad value is an error, with status 2, even in a section for other hosts. The monitor, the Slurm
scripts and the NHC check then use the last valid settings of this boot, or else the defaults. If those find a fault, the
node is drained, and the reason says that the settings are invalid. The node is not resumed until you fix the settings.

A _selector_ names ports, not their interfaces: *mlx5_0*, *mlx5_0:1*, *mlx5_\**, *pci:0000:1a:00.0*,
*pci:0000:1a:00.0:2* (port 2), *pci:0000:1a:\**, or *guid:0x0002c90300001234* (a port or node GUID). Prefer PCI addresses:
udev may rename devices, and only an address matches an adapter without a driver.

Any section may carry the next two keys, and is skipped before the merge if they do not match. There is no negation.

*Host=*
	Globs on the short host name, or Slurm host lists: *login\* gpu[001-016,033],r[1-2]n[08-11]*. An item is a host
	list, without wildcards, if a bracket has a comma or a range that ends in two digits or more. So node[12] is a
	glob for node1 or node2. Every mode warns of a glob that looks like a mistyped list, can match no host, or misses
	this host where Slurm would match it.

	A range needs brackets, with no space before them. *gpu001-064* is the name of one host, and *gpu [001-064]* is two
	items. *--check-config* reports both mistakes.

	The gate and the monitor read the settings again when the name changes. A host that DHCP has not named when its
	ports are ready is judged without these sections, with a warning; use *Product=* or *Unmatched=fail* there.

*Product=*
	The name in _/sys/class/dmi/id/product_name_, or a glob on it. For several products, repeat the key or separate the
	names with commas: *Product=DGX H100, DGX A100*. Spaces do not separate names.

	A comma does not separate names if it is inside parentheses or brackets, or between two digits, as in *VMware7,1*.
	The whole value is also compared as one name. The value is not split if an item would consist only of wildcards.

# [Gate]

*InfiniBand=*, *--infiniband* (default: auto)
	*auto*: a host without InfiniBand passes. *required*: it does not. *off*: always pass, as *no-infiniband*. The
	default is *required* once a group in force has *Ports=* or a number in *MinPorts=*.

*Timeout=*, *--timeout* (default: 180s)
	The whole wait. *0* polls once; *infinity* is allowed. Slurm's ResumeTimeout must cover it and the boot.

*Wait=*, *--wait* (default: yes)
	*no*: the wait polls once, logs the verdict and releases the boot whatever it is. *--check* is unchanged.

*Settle=*, *--settle* (default: 0)
	A wait ends only after the host has been ready this long; a check ignores it. The time starts again if a needed
	port loses its link, has new link errors, or gets no answer for *LiveSM=* or *Reach=*, which ask about every 2 s
	meanwhile.

*Unmatched=*, *--unmatched* (default: pass)
	For a host that has InfiniBand but matches no *[Require]* section. *pass*: the defaults apply. *fail*: it
	is *no-rules*. A rule flag counts as a match, and so does a section with a name or a setting, whatever its
	*When=*. So give every section *Host=* or *Product=*, even the named, empty one for hosts that need no rule.

*Ignore=*, *--ignore*
	Selectors of ports that never count.

*Textfile=*, *--textfile*
	Where to keep the Prometheus metrics, by atomic rename. The gate and root's checks without rule flags write it,
	unless a monitor does. A slow write never delays *READY=1*; it delays the exit by 0.5 s, and goes on alone for up
	to 30 s.

	The units can write to _/run/ib-ready/_, and to _/var/lib/prometheus/node-exporter/_, _/var/lib/node_exporter/_
	and _/var/lib/node-exporter/_ if those exist when they start. For another folder, give the gate, the retry and
	the monitor a drop-in with ReadWritePaths=.

*MKeyFile=*, *--mkey-file*
	A file of mode 600 that holds the M\_Key as one number. Without this setting, m\_key in
	_/etc/infiniband-diags/ibdiag.conf_ is used. The units cannot see _/root_ or _/run/user_. Do not keep the file on a
	network file system, because the gate needs it before that file system is mounted.

	If a rule needs the key, an invalid key file counts as invalid settings; see SYNTAX. The rules that need no key
	still apply. The monitor and *--retry* read the key file again when it changes, so you need not restart them.

	Where each port has its own M\_Key, at protection level 2 or 3, no file helps: *Neighbor=* and *--links* cannot
	work. *Reach=* works for peers that share a partition with the port. *LiveSM=* works, but takes 1 s more and
	shows no GUID or priority, and the SM may log a wrong key for each port and run.

*NodeNameMap=*, *--node-name-map* (default: /etc/rdma/ib-node-name-map)
	Names that *--links* shows in place of node descriptions. Bad lines are skipped, with a warning.

# [Monitor]

*Interval=*, *--interval* (default: 10s)
	The time between polls.

*Events=*, *--events* (default: no)
	*yes*: also poll on each verbs, device and interface event. The monitor then holds verbs and netlink handles, so
	drivers cannot be unloaded while it runs.

# [Require]

Each *[Require* _NAME_*]* is a group of ports with its own rules, and all groups must be met. Flags set the unnamed
group, which is in force if it has a setting or no other group is.

*Ports=*, *--ports*
	Selectors. Without it the group holds every counted port.

*MinPorts=*, *--min-ports* (default: 1)
	How many must be ready: a number, or *all*, which is the default with *Ports=*. *all* includes pending adapters
	and PCI adapters lost in this boot, but none that never showed: under *Ports=mlx5_[0-7]*, a host with two such
	ports passes. Prefer a number or exact selectors.

	In a check, the default without *Ports=* is the most ports that have been up at the same time. Set *MinPorts=1* if
	the ports are redundant. See DEFAULTS IN CHECKS.

	It counts the ports of PCI functions, not cables: a Socket Direct card may show one cable once in each of its slots.

*When=*, *--when* (default: always)
	*boot*: only waits apply this group, and the holds of its *Units=*. *check*: only the other modes do, so it can
	drain a node but holds no boot or unit. Use it in named groups: rule flags are refused where the unnamed group is
	left out.

*Units=*, *--units*
	Units under a strict drop-in, such as *mnt-home.mount lnet.service*. After the gate has opened or given up, a
	unit waits only for the groups that name it, or if none does, for all with *When=always*.

*MinRate=*, *--min-rate*
	Gb/s, as *200*, *200G* or *200 Gb/s*; a name at four lanes: SDR, DDR, QDR, FDR10, FDR, EDR, HDR, NDR, XDR; or
	HDR100 or NDR200. Linux 6.1 reports XDR as SDR. Omni-Path does not report lanes lost after link-up.

	In a check, the default is the best rate that the port has had. To allow a lower rate, set that rate here.

*FullPCIe=*, *--full-pcie* (default: no)
	The adapter's PCIe link has its full width and speed, and no link up to the root has less bandwidth. The slowest
	is named; bridges that report no link are passed over. Where the host is slower by design, use *MinPCIe=*
	instead. Leave both off where a VM makes its bridges up.

*MinPCIe=*, *--min-pcie*
	A generation and a width, such as *Gen5x16*. Each link from the adapter up to the root must have that bandwidth,
	so Gen5x8 meets *Gen4x16*.

*MinFirmware=*, *--min-firmware*
	Versions, such as *28.39.1002 20.40.1000*, whose first number is the adapter's family. The running firmware must be
	of a listed family, and no older than the highest version listed for it. Raise it only after the update, or every
	node drains.

*MinMTU=*, *--min-mtu*
	The port's active MTU, from 256 to 4096. It is *no-resources* while the adapter has no context left.

*PKey=*, *--pkey*
	Partitions that the port must be in, in hexadecimal with 0x. With bit 15 set, as in *0x8012*, it must be a full
	member.

*Verbs=*, *--verbs* (default: no)
	An ordinary user's job could use the port: its node in _/dev/infiniband_ and the files of _/etc/libibverbs.d_ are
	open to all, a provider loads, the port is a full member of a partition, memory registers, and 4096 bytes sent to
	itself arrive unchanged. In a container the node must be passed in. Leave it off where nodes are open to one
	group only, or hosts are limited members on purpose.

	The message never leaves the adapter, or with hfi1 and qib the driver, so a pass proves no cable, switch or peer.
	Nor does it prove PSM2 or OPX, which bypass verbs, or a job's own limits, container and libraries; for those, run
	*--probe* in the job.

	The caller's locked-memory limit or rdma cgroup gives *no-resources*, and being denied an open node *no-access*.
	An adapter with no context or queue pair left gives *no-verbs*, even if a job took them.

	Every poll reads the file modes. The rest is tested when the link comes, during *Settle=* and before the gate
	opens. The monitor repeats it every 10 minutes, or each minute while it fails.

	In a check, the default requires only that a port does not lose its verbs device. An explicit *Verbs=no* turns this
	off too.

*Interface=*, *--interface*
	Interfaces, of any kind, that need carrier and an address that is neither link-local nor tentative.
	_NAME_*:carrier* needs no address, and _NAME_*:mtu=4092* at least that MTU. Alternative names and children such
	as ib0.8012 work. No port of the group is ready until all its interfaces are.

*MaxFlaps=*, *--max-flaps*
	_COUNT_/_SPAN_, such as *2/1h*: at most that many link losses in the last _SPAN_, by the counter link\_downed.
	*0/10min* keeps a port out for ten minutes after each loss. In a check, the default is *3/1h*. See LINK
	HISTORY.

*MaxLinkErrors=*, *--max-link-errors*
	The same for the sum of symbol\_error, port\_rcv\_errors, link\_error\_recovery, local\_link\_integrity\_errors
	and excessive\_buffer\_overrun\_errors, as far as the port has them. On Omni-Path the third and fourth count a
	healthy link's replays, so this rule and *Settle=* leave them out.

*LiveSM=*, *--live-sm* (default: no)
	The SA of the subnet manager (SM) answers, which only a master's does. SMInfo must say MASTER too, if it is
	answered: that needs QP0, which a VF or a multi-plane adapter lacks, and may need the M\_Key.

	Put it in a group with *When=boot*. Otherwise an SM failover drains every node, and the Slurm Prolog queries the SM
	at each job start. A port sends 2 or 3 queries, and more during *Settle=*. While the SM is silent, a node sends about
	one query every 6 s. See docs/performance.md.

*Reach=*, *--reach*
	LIDs or port GUIDs that must answer; nothing needs to run there. A GUID is looked up through the SA. A reply
	proves a route, not a shared partition. Where partitions apply, the query takes the path's key, or for a bare LID
	the port's first. If the peer refuses that key, a query with the M\_Key follows after 1 s.

	_PEER_*:mtu=4096* and _PEER_*:rate=200*, or both, judge the path by values as in *MinMTU=* and *MinRate=*, and so
	find a narrow switch. This is the SA's word on one path; no large packet is sent. A LID with a suffix needs the
	SA too, and so fails while the SM is away. An SM gives too low a rate for a speed that it does not know: OpenSM
	knows NDR from 3.3.24 on, and not XDR.

*Neighbor=*, *--neighbor*
	What the cable must lead to: a glob on the node description, or a GUID, and optionally *[*_PORT_*]*. Trailing
	digits in brackets are always the port. *%H* is the short host name, *%d* the device and *%%* a percent sign.
	It needs QP0.

# MORE EXAMPLES

A cloud VM, whose VF is plugged in late. Without *required* it would pass as a host without InfiniBand.

```
[Gate]
InfiniBand=required
Timeout=10min
```

A RoCE host with a spare port left in InfiniBand mode:

```
[Gate]
Ignore=pci:0000:3b:00.1
```

One file for a cluster. Ethernet-only nodes with other names match no section, and pass at once.

```
[Gate]
Unmatched=fail

# CPU nodes mount Lustre over IPoIB.
[Require cpu]
Host=cn[0001-1024] sm[1-2]
MinPorts=1
Interface=ib0

# Rails and storage ports cannot stand in for each other.
[Require rails]
Product=DGX*H100
Ports=pci:0000:18:00.0 pci:0000:40:00.0 pci:0000:4f:00.0
Ports=pci:0000:5e:00.0 pci:0000:9a:00.0 pci:0000:c0:00.0
Ports=pci:0000:ce:00.0 pci:0000:dc:00.0
FullPCIe=yes
Verbs=yes
MaxFlaps=2/1h

[Require storage]
Product=DGX*H100
Ports=pci:0000:29:00.0 pci:0000:aa:00.0
MinPorts=1

# These start their subnet manager after network-online.target.
[Gate]
Host=sm1 sm2
Wait=no
```

# LIMITS

It is an error to exceed these. All files together may hold 1 MiB, a name or glob 256 bytes, and any other value or
list item 4096. At most 16384 groups, 16384 selectors and 16384 rules may be in force on one host. Each list item
counts, and at most 1024 may be of *Interface=* and *Reach=*.

# LINK HISTORY

*MaxFlaps=* and *MaxLinkErrors=* start counting when a run of root that applies them first finds the port up in a
boot, and go on through a counter's reset. Other users read root's history, and get *no-access* where it cannot tell.

A loss dates from the poll that finds it. Losses between polls more than _SPAN_ apart count in proportion, so run
root's check or the monitor more often than that. Beyond 64 entries a counter, entries are merged, and may count up to
a third longer than _SPAN_.

A saturated counter fails the port until *perfquery -R* resets it. If its maximum is no more than _COUNT_, it is left
out with a warning instead. A port with no counter left is *unsupported*, and so is one whose firmware refuses a
counter.

The default *MaxFlaps=3/1h* of checks uses the same history, but it never gives *no-access* or *unsupported*. It also
skips a saturated counter.

A reboot clears the history. So does *ib-ready --forget*, which you can run after you replace a cable.

# SEE ALSO

*ib-ready*(8), *ib-ready-diag*(8), *systemd.syntax*(7), *systemd.time*(7)
