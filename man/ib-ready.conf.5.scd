ib-ready.conf(5)

# NAME

ib-ready.conf - the rules by which ib-ready judges a host

# SOURCES

A later source wins:

. _/etc/ib-ready.conf_; _/usr/share/ib-ready/ib-ready.conf_ is a commented example
. _ib-ready.conf.d/\*.conf_ under _/usr/lib_, _/usr/local/lib_, _/run_ and _/etc_, in the order of
  their names. Of files with one name only the last folder's is read; a link to _/dev/null_ masks it.
. *ib_ready.*_FLAG_=_VALUE_ on the kernel command line, such as *ib_ready.timeout=5min*
. Flags

In files a list key appends, and an empty value resets any key. A list on the kernel command line or
in flags replaces the earlier one. *ib_ready.infiniband=off* is honoured before any file is read, so
it rescues a node whose files, or other *ib_ready.* words, are bad. *ib-ready --print-config* shows the result.

# SYNTAX

The syntax and the time spans are systemd's: *90*, *90s*, *1min 30s*. Keys and keywords may be in any
letter case. CRLF, a byte-order mark, quotes round a value and lines continued with a backslash are
all accepted. A comment needs a line of its own. Lists are split at spaces and commas.

An unknown key or a bad value is an error, with status 2, even in a section for other hosts. The
monitor, the Slurm script and the NHC check then go on by the settings that were last good in this boot, or
else by the defaults. They may drain a node by those, but do not resume it. Sections of one name merge.

It is also an error to go past a limit. All files together may hold 1 MiB, a name or glob 256 bytes,
and any other value or list item 4096. At most 16384 groups, 16384 selectors and 16384 rules may be in
force on one host. Each item of a list counts, and at most 1024 may be items of *Interface=* and *Reach=*.

Any section may carry the next two keys. A section that does not match them is left out before sections
merge. Letter case does not matter in these two, though it does in selectors, group names and
*Neighbor=*. There is no negation. *--status*, *--print-config* and the journal name the sections that
were skipped. *--host* and *--product* try a file as any node would read it.

*Host=*
	Globs on the short host name, or Slurm host lists: *login\* gpu[001-016,033],r[1-2]n[08-11]*. An item
	is a host list if one of its brackets has a comma, or a range that ends in two digits or more. Any
	other is a glob, so node[12] is node1 or node2. A host list takes no wildcards. Every mode warns of a
	glob that looks like a mistyped list, can match no host, or misses this host where Slurm would match it.

	The gate and the monitor read the settings again when the name changes. A host that DHCP has
	not named by the time its ports are ready is judged without these sections, with a warning;
	use *Product=* for such hosts, or *Unmatched=fail*.

*Product=*
	The DMI product name as it stands in _/sys/class/dmi/id/product_name_, or one glob on it. Repeat the
	key for more.

A _selector_ names ports: *mlx5_0*, *mlx5_0:1*, *mlx5_\**, *pci:0000:1a:00.0*, *pci:0000:1a:00.0:2*
(port 2), *pci:0000:1a:\**, or *guid:0x0002c90300001234* (a port or node GUID). Prefer PCI addresses:
udev may rename devices, and only an address can match an adapter that has no driver yet.

# [Gate]

*InfiniBand=*, *--infiniband* (default: auto)
	*auto*: a host without InfiniBand passes. *required*: it does not. *off*: always pass, as
	*no-infiniband*. The default is *required* once a group in force has *Ports=* or a number in
	*MinPorts=*.

*Timeout=*, *--timeout* (default: 180s)
	The whole wait. *0* looks once; *infinity* is allowed. It must fit into Slurm's ResumeTimeout.

*Wait=*, *--wait* (default: yes)
	*no*: the wait looks once, logs the verdict and releases the boot whatever it is. *--check* is
	unchanged. For a first week of watching, or a host whose SM starts late.

*Settle=*, *--settle* (default: 0)
	A wait ends only after the host has been ready this long without a break. A lost link or rising
	link errors on a port that is needed start the time again. So does an unanswered query: *LiveSM=*
	and *Reach=* are asked about every 2 s meanwhile.

*Unmatched=*, *--unmatched* (default: pass)
	What becomes of a host that has InfiniBand but matches no *[Require]* section. *pass*: one ready port
	is enough. *fail*: it is *no-rules*, and a wait goes on, as the host may yet get its name.

	A section with a name or a setting counts as a match, whatever its *When=*, and so does a rule flag.
	So give every section *Host=* or *Product=*. Give hosts that need no rule a section with just a name.

*Ignore=*, *--ignore*
	Selectors of ports that never count.

*Textfile=*, *--textfile*
	Where to keep the Prometheus metrics, by atomic rename. While a monitor keeps the file, other runs
	leave it alone. Otherwise the gate writes it, and so do root's checks without rule flags. A slow
	write never delays *READY=1*. It delays the exit by 0.5 s, and then goes on alone for up to 30 s.

	The shipped units can write to _/run/ib-ready/_, _/var/lib/prometheus/node-exporter/_,
	_/var/lib/node_exporter/_ and _/var/lib/node-exporter/_; add others with ReadWritePaths=.

*MKeyFile=*, *--mkey-file*
	A file of mode 600 that holds the M\_Key for fabric queries, as one number. The units
	cannot see _/root_ or _/home_, so keep it in _/etc_. Without it, m\_key
	in _/etc/infiniband-diags/ibdiag.conf_ is used.

*NodeNameMap=*, *--node-name-map* (default: /etc/rdma/ib-node-name-map)
	Names that *--links* shows in place of node descriptions. Bad lines are skipped, with a warning.

# [Monitor]

*Interval=*, *--interval* (default: 10s)
	The time between looks.

*Events=*, *--events* (default: no)
	*yes*: also look on each verbs, device and interface event. The monitor then holds verbs and
	netlink handles, so drivers cannot be unloaded while it runs.

# [Require]

Every *[Require* _NAME_*]* section is a group of ports with its own rules, and all groups must be met.
Flags set the unnamed group, which is in force if it has a setting or no other group is.

*Ports=*, *--ports*
	Selectors. Without it the group holds every counted port.

*MinPorts=*, *--min-ports* (default: 1)
	How many of them must be ready and meet the rules: a number, or *all*. With *Ports=* the default
	is *all*, which includes pending adapters and PCI adapters that were lost in this boot.

	Give a number or exact selectors where you can. *all* cannot know of an adapter that never showed
	on the bus: under *Ports=mlx5_[0-7]*, a host with only two such ports passes.

*When=*, *--when* (default: always)
	*boot*: only waits apply this group, and the holds of its *Units=*. *check*: only the other modes do, and
	it holds no unit. Use it in named groups.
	Flags belong to the unnamed group, so they are refused where that group is left out.

*Units=*, *--units*
	Units under a strict drop-in that wait for this group, and for no group that does not name them:
	*mnt-home.mount lnet.service*. A unit that no group names waits for all groups with *When=always*.
	Either kind first waits until the gate has opened or given up.

*MinRate=*, *--min-rate*
	Gb/s, as *200*, *200G* or *200 Gb/s*, or a name at four lanes: SDR, DDR, QDR, FDR10, FDR, EDR,
	HDR, NDR, XDR. HDR100 and NDR200 are known too. Linux 6.1 reports XDR links as SDR. Omni-Path
	reports its width at link-up, and not the lanes that it loses later.

*FullPCIe=*, *--full-pcie* (default: no)
	The adapter's PCIe link runs at its full width and speed, and no link up to the root has less
	bandwidth. The slowest is named, and bridges that report no link are passed over. Leave it off
	where the host is slower than the adapter by design, or where a VM makes its bridges up.

*MinMTU=*, *--min-mtu*
	The port's active MTU, from 256 to 4096. It needs ib\_uverbs.

*PKey=*, *--pkey*
	Partitions that the port must be in, in hexadecimal with 0x. With bit 15 set, as in *0x8012*,
	it must be a full member.

*Verbs=*, *--verbs* (default: no)
	An ordinary user's job could use the port now. Its node in _/dev/infiniband_ and the files of
	_/etc/libibverbs.d_ are open to all users, a libibverbs provider loads, the port is a full member of a
	partition, memory registers, and a message of 4096 bytes from the port to itself arrives unchanged.
	It needs no root, and does not load ib\_uverbs. In a container, only ports whose nodes are passed in
	can meet it. Leave it off where a site opens the nodes to one group only, or makes its hosts limited
	members on purpose.

	A pass does not prove the cable, the switches or any peer: the message turns round inside the
	adapter, or with hfi1 and qib inside the driver. It does not prove PSM2 or OPX, which bypass verbs.
	Nor does it prove a job's own limits, container or access to libraries; *--probe* in a job shows
	those. The rule has been tested against a simulated adapter, and no physical one.

	If the caller's locked-memory limit or rdma cgroup stops the test, the reason is *no-resources*. If
	the caller is denied a node that is open to all, it is *no-access*. An adapter that has no queue pair left
	gives *no-verbs*, even if a job has used them up.

	Every look reads the modes of those files. The rest is tested when the link comes, and again during
	*Settle=* and before the gate opens. The monitor repeats it every 10 minutes, or each minute while it
	fails, and so may be that late to see a change.

*Interface=*, *--interface*
	IPoIB interfaces that need carrier and an address that is neither link-local nor tentative.
	_NAME_*:carrier* needs no address, and _NAME_*:mtu=4092* at least that MTU. Alternative names
	and children such as ib0.8012 work. The kind of interface is not checked. No port of the group
	is ready until all its interfaces are.

*MaxFlaps=*, *--max-flaps*
	_COUNT_/_SPAN_, such as *2/1h*: at most that many link losses in the last _SPAN_, by the counter
	link\_downed. *0/10min* keeps a port out for ten minutes after each loss. Nothing latches: the port
	returns when its losses have aged out. In a group with *When=check* it drains a node, and holds no boot.

	Counting starts when a run of root that applies the rule first finds the port up in a boot, and goes on
	through a reset of the counter. A loss dates from the look that finds it. Where two looks are more than
	_SPAN_ apart, the losses between them count in proportion, so run root's check or the monitor more often
	than that. Other users read root's history, and get *no-access* where it cannot tell. It keeps 64 entries
	a counter. More are merged, and may then count up to a third longer than _SPAN_.

	A saturated counter fails the port until *perfquery -R* resets it. If its maximum is no more than
	_COUNT_, it is left out with a warning instead. A port with no counter left is *unsupported*.

*MaxLinkErrors=*, *--max-link-errors*
	The same for the sum of symbol\_error, port\_rcv\_errors, link\_error\_recovery,
	local\_link\_integrity\_errors and excessive\_buffer\_overrun\_errors, as far as the port has them.
	On Omni-Path, link\_error\_recovery and local\_link\_integrity\_errors count the replays of a healthy
	link, so this rule and *Settle=* leave them out.

The next three rules send Get requests to the fabric. They need root, ib\_umad and the fabric's
M\_Key if it has one, and are *unsupported* on Omni-Path. They are also *unsupported* on a port that
libibumad cannot find: it finds a host's first 64, VFs included, or 192 from rdma-core 64 on.

*LiveSM=*, *--live-sm* (default: no)
	An SM in MASTER state answers now, and its SA serves queries. On a port without QP0 (a VF, a
	multi-plane adapter) the SA alone decides. Put it in a group with *When=boot*, or an SM
	failover drains every node. A port sends 2 or 3 queries when the SM answers, and more during
	*Settle=*. While the SM is silent, a node sends about one every 6 s. docs/performance.md has the load
	of 10,000 nodes.

*Reach=*, *--reach*
	LIDs or port GUIDs that must answer across the fabric. Nothing needs to run at the other end.
	A GUID is looked up through the SA. A reply proves a route, not a shared partition. Where
	partitions apply to the query, it takes the path's key, or for a bare LID the port's first.

	_PEER_*:mtu=4096* and _PEER_*:rate=200*, or both, also judge the path that the SA gives, and so
	find a narrow switch between ports that are right themselves. The values are those of *MinMTU=*
	and *MinRate=*. It is one path of perhaps many, and the SA's word; no large packet is sent. With a
	suffix a LID is looked up too, so the rule then fails while the SM is away.

*Neighbor=*, *--neighbor*
	What the cable must lead to: a glob on the node description, or a GUID, and optionally
	*[*_PORT_*]*. Trailing digits in brackets are always the port. *%H* stands for the short host
	name, *%d* for the device and *%%* for a percent sign. It needs QP0.

# EXAMPLES

A cloud VM, whose VF is plugged in some time after the boot has begun. Without *required* it would
pass as a host that has no InfiniBand.

```
[Gate]
InfiniBand=required
Timeout=10min
```

A RoCE host with a spare port that was left in InfiniBand mode:

```
[Gate]
Ignore=pci:0000:3b:00.1
```

One file for a whole cluster. Ethernet-only nodes with other names match no section, and pass at once.

```
[Gate]
Unmatched=fail

# CPU nodes mount Lustre over IPoIB.
[Require cpu]
Host=cn[0001-1024] sm[1-2]
MinPorts=1
MinRate=100
Interface=ib0

# GPU nodes have eight rails and two storage ports. Neither can stand in for the other.
[Require rails]
Product=DGX*H100
Ports=pci:0000:18:00.0 pci:0000:40:00.0 pci:0000:4f:00.0 pci:0000:5e:00.0
Ports=pci:0000:9a:00.0 pci:0000:c0:00.0 pci:0000:ce:00.0 pci:0000:dc:00.0
MinRate=NDR
FullPCIe=yes
Verbs=yes
MaxFlaps=2/1h

[Require storage]
Product=DGX*H100
Ports=pci:0000:29:00.0 pci:0000:aa:00.0
MinPorts=1

# Omni-Path nodes.
[Require opa]
Host=opa*
MinPorts=1
MinRate=100

# The SM host starts its subnet manager after network-online.target, so it must not wait for it.
[Gate]
Host=sm1 sm2
Wait=no
```

# SEE ALSO

*ib-ready*(8), *systemd.syntax*(7), *systemd.time*(7)
