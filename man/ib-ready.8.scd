ib-ready(8)

# NAME

ib-ready - wait until InfiniBand is usable, or say why it is not

# SYNOPSIS

*ib-ready* [_MODE_] [_OPTION_...]

# DESCRIPTION

Without a mode, *ib-ready* waits until the host is ready, sends *READY=1* if there is a notify
socket, and exits. *ib-ready.service* runs it before *network-online.target*. At the deadline the
unit fails with the cause and what to try, and the boot goes on. The unit recovers by itself when
the link comes; see UNITS.

By default a host is ready when one InfiniBand or Omni-Path port is ACTIVE and knows a subnet
manager (SM). A host without InfiniBand passes at once; one whose adapter is on the PCI bus waits,
however late the driver is. *ib-ready.conf*(5) adds stricter rules. Nothing is sent to the fabric
unless a rule, *--links* or *--probe* asks for it, and no kernel module is ever loaded.

# MODES

*--check* [*--unit*=_NAME_] [*--health*]
	Look once and print one line. It needs neither the service nor root, and never notifies.

	*--unit* judges as the hold of that unit does; see *Units=* in *ib-ready.conf*(5).

	*--health* is for scripts that drain nodes. A second line says what to try, and each change of the
	verdict goes to the journal. While the settings are bad, it goes by those that were last good in this
	boot, or else by the defaults. The status is then 1 if the host fails by them, and 2 otherwise.

*--status*
	Look once and print a row for every RDMA port; the firmware, partitions and subnet prefix of the
	counted ones; then why a port is not counted or not ready, and what to try. In the table,
	_ib0+2_ is an interface and two more. The notes change no verdict. They point out:

	- a port that is slower than the host's fastest, a narrow PCIe link, saturated error counters,
	  firmware that differs between adapters of one model, and where a port without a link should lead;
	- what would stop a job: a verbs node that is missing or closed, no provider, no full membership
	  of a partition, a GUID of zeros, a locked-memory limit below 8 MiB, and an IPoIB MTU that the
	  port cannot carry in datagram mode;
	- what *--print-config* notes on the settings.

*--monitor*
	Stay, log every change and keep the metrics file current. Edited settings are read at the next look,
	or at once on SIGHUP. While they are bad, it goes on as *--health* does. With *--json* every new verdict
	is printed as well.

*--links* [*--hops*=_N_|*all*]
	List the cables from this host outward: 1 hop, the default, is its own cables, and 2 adds the
	other cables of their switches. It needs root but no SM. A scan with gaps names them and exits 1.

*--counters* [*--window*=_SPAN_]
	Print the counters that each counted port turns out to have: totals, or their change over
	_SPAN_. Data is in bytes. A counter stuck at its maximum shows as _saturated_, and one that
	went down within the window as _reset_. A port that has none is listed as *unsupported*, which
	is an answer and leaves the status 0. The driver's own _hw\_counters_ are listed too; retries and
	sequence errors show only there.

*--probe*
	Test and time the data path of each counted port, as the calling user. Run it inside a job to see
	that job's limits. It takes about a second a port, and loads each in turn, so it may disturb jobs.

	The steps are those of *Verbs=*, with 2 MiB of registered memory. Then come the round trip and the
	throughput of RDMA writes from the port to itself, for four sizes. That traffic turns round inside
	the adapter, so it measures the adapter and PCIe, and no cable. The hfi1 and qib drivers copy it
	in software. One queue pair on one processor may not fill a fast port.

	The ports that have passed then send across the switch, each to the next of them to which the SA
	gives a path. This shows the largest MTU that works, beside the one that the SA promises; a smaller one is
	*small-mtu*. For the peers of *Reach=* it shows only what the SA promises, and sends them nothing.
	Asking the SA needs root, so other users get a note in place of the paths.

	The status is 0 if each group has its *MinPorts=* up, and every port that is up passes. No other rule
	is judged. A port that is only a limited member stops at *no-pkey*. The probe has been tested against a
	simulated adapter, and no physical one.

*--dump*=_DIR_
	Record the host in _DIR_, which must be new or empty. *--check* *--sysfs-root*=_DIR_ then gives the same
	verdict elsewhere, which it does not on a tar of _/sys_. The dump has what *--status* reads, and the
	counters. A read that failed or hung does the same on replay. Run it as root if you can. The status is
	0 once the dump is written, whatever the verdict.

	Beside the tree are _status.json_, the settings in force as _ib-ready.conf_, and in _ib-ready/_ the
	host's name, its records from _/run_, and the findings of the rules that need more than sysfs. Groups
	with *When=boot* are not judged. A dump has GUIDs, interface names and perhaps serial numbers, but no
	M\_Key.

*--print-config* [*--from-host*] [*--cabling*]
	Print the settings in force, each below a comment that says where it came from. The first comments
	name the sections that were skipped, and rules that cannot do what they seem to, such as more
	*MinPorts=* than *Ports=* names. For those it looks at this host's ports, for 1 s at most.

	*--from-host* prints a drop-in instead, which pins the ports that are ready now by PCI
	address, with their counts and rates, for all hosts of this product. If the product's name is a
	placeholder, it is for this host alone. It tests *Verbs=*, and sets it where it holds. Rule flags are
	copied into each group; check the result before you roll it out. *--ports* chooses the ports, and
	*--min-ports* puts them all into one group.

	*--cabling* also pins the GUID and port at the far end of each cable, for this
	host alone; it needs root.

*--help*, *--version*
	Print a summary or the version.

# OPTIONS

*--format*=*text*|*json*|*nagios*|*prometheus*
	The last two are for a wait, *--check* and *--status*.

*--json*
	Short for *--format=json*.

*--quiet*
	Print nothing but usage errors. The journal is still written.

*--debug*
	Also log why each look is made, and each reading that is set aside.

*--retry*
	With a wait or *--check*: look once a second until the host passes, whatever *Timeout=* is, and
	hold no RDMA handle between looks. Under *Wait=no* a wait still looks only once.
	Changed settings files are read again. Bad ones do not end it, unless *--config* names them.
	*--check* *--retry* notifies as a wait does, but goes by the rules of *--check* and writes no
	journal entries.

*--config*=_FILE_
	Take settings from _FILE_ and flags alone.

*--host*=_NAME_, *--product*=_NAME_
	With *--check*, *--status* and *--print-config*: choose sections as that host would. The ports are
	still this host's.

*--sysfs-root*=_DIR_
	Take local state from _DIR_ in place of _/sys_, without netlink, verbs or _/run/ib-ready_.
	*MinMTU=*, *Verbs=*, *--probe* and interface addresses are then *unsupported*. Fabric queries
	still go through libibumad.

	A dump brings its own host name and records, and its settings unless *--config* is given. Rules that
	need more than sysfs repeat what was recorded and send nothing; with another value they are *unsupported*.

Each setting of *ib-ready.conf*(5) is a flag as well. With *--links*, *--counters* and *--probe*,
*--ports* narrows the list. Flags cannot be abbreviated. A check warns of one that has no effect in it,
such as *--settle*.

*--check*, *--status* and *--dump* give their verdict within 5 s. If the host passes, they wait only 3 s for the
remaining ports. *--links*, *--counters* and *--probe* run as long as they make progress. The flag
*--timeout* sets another limit for these modes; *Timeout=* in a file does not. What is read only to be
shown never changes the verdict.

# VERDICT

A port is _counted_ if its link layer is InfiniBand and it leads to the cluster. The others are:

*ethernet*
	Any other link layer: RoCE, iWARP, EFA.

*management*
	NVSwitch management functions, which carry SMDL=SW\_MNG in the VPD of their PCI slot, and SMI
	sub-devices. Only root can read VPD; see FILES.

*virtual-function*
	A VF or sub-function whose parent has an RDMA device here too, unless *Ports=* names it without a wildcard.

*ignored*
	Matched by *Ignore=*.

An adapter is _pending_ while it is on the PCI bus without an RDMA port, unless it is bound to
vfio-pci or pci-stub, is a VF of a present parent, or matches *Ignore=pci:*. A Mellanox adapter in
flash recovery is pending too, since it does not show whether it is meant for InfiniBand.

A counted port is _ready_ when it is ACTIVE and not physically down, has a unicast SM LID,
and meets its groups' rules. The verdict is *ready*, *not-ready*, or *no-infiniband*: no counted port
and no pending adapter. A host that had a counted port earlier in this boot is never *no-infiniband*,
even if the adapter has gone or has come back as Ethernet.

Two kinds of host pass as *no-infiniband* unless *InfiniBand=required* is set. One has an adapter that
left the bus without ever bringing a port. The other has a ConnectX-3 in mode _auto (eth)_, which
chooses its link layer by the cable: it may yet turn InfiniBand, and is not missed if it was before.

The line starts with the verdict, or with the reason and then the device at fault, if one is. It is at most
200 bytes of printable ASCII without quotes, times or the host's LIDs; other bytes show as \\xNN. A failing
line ends with the ready and wanted ports of the group that fails. A passing one has all ready ports and the
sum of the groups' *MinPorts=*: eight rails under the default rule give 8/1, and one port in two groups 1/2.

```
ready: 8/8 ports
no-sm: mlx5_3:1 is INIT, no subnet manager has activated it (7/8 ports ready)
no-link: mlx5_1:1 has no link to a switch; group storage (0/1 ports ready)
no-infiniband: irdma0, irdma1 are Ethernet
```

# REASONS

The worst come first. A wait goes on through all of them until its deadline.

A group takes its reason from the worst of the ports that it needs. With *MinPorts=2* and ports that
are ACTIVE, INIT and DOWN, the best two are needed, so the reason is *no-sm*. The host takes its
reason from its worst group.

*no-rules*
	Under *Unmatched=fail*, the host has InfiniBand but matches no *[Require]* section. Compare *Host=*
	and *Product=* with the first lines of *--print-config*, or add a section for it.

*no-adapter*
	A group has no port, or under *MinPorts=all* one of its selectors matches none. Look for the
	adapter in lspci and dmesg, and compare *Ports=* with *--status*.

*too-few-ports*
	Fewer ports count than are wanted, and no adapter is pending. A port may have been lost in this
	boot, or have come back as Ethernet. Compare *MinPorts=* with *--status*, and look in lspci.

*disabled*
	The port is physically Disabled. Check the cable and enable the port (ibportstate, mlxlink), or
	set *Ignore=* if it is unused.

*no-link*
	The port has no trained link, though a VF may be ACTIVE all the same. Check the cable and the switch port.

*no-driver*
	The adapter is on the PCI bus but has no RDMA port yet. Look for driver errors and crashed firmware
	in dmesg, and check that mlx5\_ib, mlx4\_ib or hfi1 is loaded. The device may also be in another
	network namespace. An adapter in flash recovery needs its firmware burnt.

*unreadable*
	Reading the port, or a value that a rule needs, fails. Look for firmware errors in dmesg.

*stalled*
	A read has not returned for 5 s, or by the deadline. Look for firmware command timeouts in
	dmesg, then reset the adapter or the host.

*port-down*
	The link is up, yet the port stays DOWN. Check the GUID and link policy of the VF or DPU, and
	that the SM has virtualisation on.

*no-sm*
	The port is INIT, or ACTIVE without a valid SM LID. Check that an SM runs on this fabric
	(sminfo), and read its log.

*not-active*
	The port is ARMED or ACTIVE\_DEFER: the SM has not finished with it. Read the SM's log.

*slow-link*
	The rate is below *MinRate=*, or a path's is below its *:rate=*. Reseat or replace the cable, and
	check the speed and width of the switch ports on the way.

*slow-pcie*
	Under *FullPCIe=*, a PCIe link is narrower or slower than the adapter allows. Reseat the adapter,
	and compare LnkCap with LnkSta in lspci -vv, for the bridge too if one is named.

*small-mtu*
	The MTU is below *MinMTU=* or the *:mtu=* of an interface or a path. Check that of the
	switch ports on the way, the partition and the interface.

*no-pkey*
	The port is not in a partition of *PKey=*, or is only a limited member. Under *Verbs=*, it is a
	full member of none. Add its GUID to the partition in the SM's settings.

*no-verbs*
	Under *Verbs=*, the device node is missing or closed to ordinary users, libibverbs has no provider,
	or opening the device or making its objects fails. Load ib\_uverbs, install the provider that fits
	the driver, and check that udev gives the uverbs nodes mode 0666.

*no-traffic*
	Under *Verbs=*, a message from the port to itself fails, does not arrive, or arrives changed. Run
	*--probe*, and look for firmware or IOMMU errors in dmesg.

*no-interface*
	An interface of *Interface=* does not exist. Load ib\_ipoib, and compare the name with ip link.

*no-carrier*
	That interface is down or has no carrier. Set it up, and check that the port may join the IPoIB
	broadcast group.

*no-address*
	That interface has no usable address. Check its network settings or DHCP.

*sm-silent*
	Under *LiveSM=*, no master SM answers, or its SA does not. Check it with sminfo and saquery.

*unreachable*
	A peer of *Reach=* does not answer. Check that it is up, and trace the route with ibtracert.

*wrong-neighbor*
	The cable does not lead where *Neighbor=* says. Compare *--links* with the cabling plan, then
	move the cable or correct the setting.

*flapping*
	The port has lost its link more often than *MaxFlaps=* allows. Reseat or replace the cable. The port
	returns when its losses have aged out, or at once if you delete _/run/ib-ready/links_. If the line says
	that the counter is saturated, first reset it with *perfquery -R*.

*link-errors*
	The port has had more errors than *MaxLinkErrors=* allows, or they rose during *Settle=*. Watch
	*--counters* *--window=10s*, then reseat or replace the cable. The port returns as from *flapping*.

*settling*
	The ports are ready, but not yet for as long as *Settle=* asks. Make *Timeout=* longer than the
	bring-up plus *Settle=*, and look for flaps in the journal.

*no-access*
	The caller lacks a privilege, or SELinux denies it a record in _/run/ib-ready_ or a verbs node. Run as
	root and unconfined. Fabric rules also need ib\_umad. On a port without QP0 they need verbs too, which
	alone tell whether its queries need a GRH.

*no-resources*
	ib-ready itself lacked a process, memory, locked memory, a descriptor or processor time, so this
	says nothing about the adapter. Relieve the host, or raise the caller's limits.

*unsupported*
	A rule cannot be judged here, which is never a pass. Remove the rule, or limit it with *Ports=*,
	*Host=* or *Product=*.

# EXIT STATUS

*0*
	Ready, or no InfiniBand and none required; or a wait under *Wait=no*.

*1*
	Not ready, timed out, or a partial listing.

*2*
	Bad usage or settings.

*3*
	Cannot tell: *no-access*, *no-resources* or *unsupported*, or the program could not set itself up.

*--format=nagios* uses 0, 2 (CRITICAL), and 3 (UNKNOWN) for both 2 and 3. A signal never yields 0
from a wait.

# UNITS

*ib-ready.service*
	The gate. Its rules belong in the settings files: flags in its ExecStart= reach the retry, but
	not the monitor or any check.

*ib-ready-retry.service*
	Runs the gate's command with *--retry* from its failure until the host is ready, and then starts the
	gate again. Its status has the present cause. Stopping the gate stops it too.

*ib-ready-monitor.service*
	Runs *--monitor*. It is not enabled by default.

*ib-ready-slurm.service*
	Starts the monitor, and runs _/usr/share/ib-ready/slurm-health-check_ on each change of its verdict, to
	drain or resume the node. It is not enabled by default.

*ib-ready-wait@*_UNIT_*.service*
	Behind _slurmd-wait.conf_. It holds the first start of _UNIT_ in a boot until the gate has
	opened or given up.

*ib-ready-strict@*_UNIT_*.service*
	Behind _slurmd-strict.conf_ and _storage.conf_. It waits likewise, and then lets _UNIT_ start
	only if *--check* *--unit*=_UNIT_ passes. If not, it retries and starts _UNIT_ afterwards, unless
	_UNIT_ was stopped meanwhile. A check ignores *Settle=*, so that delays _UNIT_ only until the gate's
	deadline. Bad settings keep _UNIT_ down, and *Wait=no* does not release it.

Once a unit has started in a boot, no drop-in delays or refuses it again.

# JOURNAL

The gate and the monitor log the sections that they skip, and then changes only: adapters seen, renamed
and gone; link up; each port state; a lost link and its return, with the length of the outage; LID, SM
and rate changes; rising errors;
flaps between two looks; and each new verdict. After 15 entries in quick succession a device gets one
summary every 30 s. The Slurm script adds each drain, with what to try, and each resume.
*journalctl -xt ib-ready* shows the entries of all the units, and explains each.

The fields are IB\_EVENT and IB\_ELAPSED\_USEC (since the start), and where they apply IB\_DEVICE,
IB\_PORT, IB\_STATE, IB\_PHYS\_STATE, IB\_LID, IB\_SM\_LID, IB\_RATE\_GBPS, IB\_OUTAGE\_USEC,
IB\_VERDICT, IB\_REASON, IB\_READY\_PORTS and IB\_WANTED\_PORTS.

Outside a unit the same entries go to standard error. A terminal also gets a line that counts down.

# FILES

A caller that cannot read one of the first three gets *no-access* in place of a pass.

_/run/ib-ready/vpd_
	Which PCI functions are for management. Only root can read VPD, so root's runs record it for
	other users. Without a record, ports on a slot with four or more InfiniBand functions give
	those users *no-access*. Elsewhere they count, so a management function with a slot to itself can
	give such a user a false *ready*; *--status* says when VPD went unread.

_/run/ib-ready/seen_
	The ports that were counted in this boot. They are known again by GUID, or else by PCI address.
	Delete the file after removing an adapter on purpose, or turning it into Ethernet.

_/run/ib-ready/links_
	The history of *MaxFlaps=* and *MaxLinkErrors=*. Delete it to put a mended link back at once.

_/run/ib-ready/boot_
	How long the gate waited, for the metrics, and when a wait that failed began.

_/run/ib-ready/settings_, _health_, _gate-command_
	The last good settings, the last verdict that *--health* logged, and the command for the retry.

_/run/ib-ready/allowed/UNIT_
	Exists once _UNIT_ may start under a strict drop-in. To do without the fabric, create it and
	then restart _UNIT_.

_/usr/share/ib-ready/slurmd-wait.conf_, _slurmd-strict.conf_, _storage.conf_
	Drop-ins, to be linked into _/etc/systemd/system/UNIT.d/_; see UNITS. The second also restarts
	slurmd whenever it fails. The third is for storage clients and mounts.

# ENVIRONMENT

*NO_COLOR*
	No colour in *--status*, even at a terminal.

*SYSTEMD_PROC_CMDLINE*
	Stands for the kernel command line, as in systemd's own tools.

# NOTES

Until its deadline the gate holds verbs handles, so a manual *openibd restart* is refused. What waits on
after the deadline holds none between looks, and nor does the monitor unless *Events=yes* is set. A
fabric rule holds a umad device while a query is unanswered.

A read of stuck firmware leaves a process that cannot be killed until the firmware answers. Later runs
find that process and start no second read, so such processes do not pile up. Runs of users other than
root each leave their own.

# SEE ALSO

*ib-ready.conf*(5), *ibstat*(8), *iblinkinfo*(8), *systemd.service*(5)
