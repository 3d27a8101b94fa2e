ib-ready(8)

# NAME

ib-ready - wait until InfiniBand is usable, or say why it is not

# SYNOPSIS

*ib-ready* [_MODE_] [_OPTION_...]

# DESCRIPTION

*ib-ready* delays services and network mounts at boot until InfiniBand is usable. After the boot, it serves as a health
check. When a host is not ready, it prints the cause:

```
$ ib-ready --check
no-link: mlx5_3:1 has no link to a switch (7/8 ports ready)
```

ib-ready supports InfiniBand and Omni-Path. A host that has neither passes at once. By default, ib-ready sends no
packets to the fabric. It never loads a kernel module.

This page uses the following terms.

*subnet manager (SM)*
	The service that activates the ports of a fabric, such as OpenSM. It gives each port an address, the _local
	identifier_ (LID).

*verbs*
	The programming interface through which jobs use a port. Each adapter has a _verbs device_ in _/dev/infiniband_.

*rule*, *group*
	A rule is a requirement that you add in the settings, such as a minimum link rate. A group is a set of ports that
	share the same rules. See *ib-ready.conf*(5).

*ready*
	A port is ready when it is ACTIVE, knows the LID of an SM, and meets its rules. A host is ready when enough of its
	ports are ready. This result is called the _verdict_.

*wait*
	A run of *ib-ready* without a mode. It reads the ports every 250 ms, and at once when the driver reports a change.
	Each such reading is a _poll_. The wait ends when the host is ready, or after *Timeout=*, which is 180 s by default.
	One ready port is enough by default. If the only adapter has no driver yet, ib-ready waits for the driver.

*gate*
	The unit _ib-ready.service_. It runs a wait at boot, and delays *network-online.target* during that time. The gate
	_opens_ when the host is ready, and tells systemd with *READY=1*. It _gives up_ when the timeout expires, and the
	boot then continues.

*check*
	A run with *--check*, *--status*, *--monitor* or *--dump*. A check reports the present state. By default it is
	stricter than a wait: every port that has worked on this host must still work.

*monitor*
	The unit _ib-ready-monitor.service_. It repeats the check every 10 s, and logs each change.

*hold*
	To delay the first start of a unit in a boot. A unit is held only if you link one of the three drop-ins in HOLDING A
	UNIT.

For step-by-step instructions, see _guide.md_ and _rollout.md_ in _/usr/share/doc/ib-ready/docs/_.

# WHEN A NODE IS HELD OR DRAINED

Run these commands on the node:

```
ib-ready --status               # the cause, and what to try
ib-ready --check --unit=slurmd  # why this unit is held
journalctl -xt ib-ready         # what happened, and when
```

The cause starts with a word such as *no-link*. REASONS explains each of these words, and SLURM explains three more.
When you have fixed the cause, held units start and ib-ready resumes the node. Do not resume a broken node by hand,
because ib-ready drains it again.

If the node stays drained, *sinfo -R -o '%N %E'* shows the present reason. If Slurm shows the node as DOWN, for example
after an unexpected reboot, resume it yourself when the check passes.

If you have removed a port or lowered its rate on purpose, run *ib-ready --forget* as root. If your settings require
that port or rate, change them too.

To run a node without InfiniBand, turn the checks off as shown in EXAMPLES.

# WHAT A WAITING GATE DELAYS

While the gate waits, every unit that starts after *network-online.target* waits too. If the fabric is down, this delay
is the whole *Timeout=*. Two of its effects are easy to miss.

## Logins

If _/etc/fstab_ has a network mount, ordinary users cannot log in while the gate waits. The mount waits for
*network-online.target*, and *remote-fs.target* waits for the mount. _systemd-user-sessions.service_ allows logins only
after *remote-fs.target*.

If the gate gives up, logins also wait until the mount has succeeded or failed. By default that can take another 90 s.
Root can log in over SSH during all this time.

To allow logins earlier, add *x-systemd.automount* or *nofail* to the options of each network mount:

```
nfs-ib:/home  /home  nfs  x-systemd.automount  0 0
```

With *x-systemd.automount*, systemd mounts the file system when a process first uses it. That process still waits for
the mount. With *nofail*, the boot does not wait for the mount, so a user may log in before the files are there.

With either option, ib-ready does not keep a Slurm node drained while that file system is missing. So these options suit
login nodes better than compute nodes.

## cloud-init

The last two stages of cloud-init, _cloud-config.service_ and _cloud-final.service_, start after
*network-online.target*. So package installation, *runcmd* and user scripts all wait for the gate. If one of them
installs the InfiniBand driver or starts the SM, the gate waits for the whole *Timeout=*.

To shorten the delay, set a shorter timeout in _/etc/ib-ready.conf_:

```
[Gate]
Timeout=30s
```

To remove the delay, set *Wait=no* there instead. The gate then logs the verdict and lets the boot continue. Checks are
not affected. With *Wait=no*, ib-ready does not retry a network mount that fails because InfiniBand is late.

In both cases, put the setting into the image. A setting that those stages write comes too late for the first boot.

# HOLDING A UNIT

A unit that has both Wants= and After= on *network-online.target* already waits for the gate. To make any other unit
wait for the gate, give it this drop-in:

```
[Unit]
Wants=ib-ready.service
After=ib-ready.service
```

The unit then starts when the gate has opened or given up.

The package has three more drop-ins in _/usr/share/ib-ready/_. To use one, link it into _/etc/systemd/system/UNIT.d/_
and run *systemctl daemon-reload*. They delay only the first start of the unit in a boot.

_slurmd-wait.conf_
	Holds the unit until the gate has opened or given up. It works for any unit, not only for slurmd.

_storage.conf_
	Holds a storage client or a mount until InfiniBand is ready, however long that takes. The unit first waits for the
	gate. It then stays stopped until *ib-ready --check --unit=*_UNIT_ passes. ib-ready starts the unit at that point,
	unless you have stopped it in the meantime.

_slurmd-strict.conf_
	Holds slurmd in the same way as _storage.conf_. It also restarts slurmd whenever slurmd fails.

The last two are called the _strict_ drop-ins. They also hold the unit while the settings are invalid, and *Wait=no*
does not release it. *Settle=* delays the unit only until the gate's timeout. EXAMPLES shows how to start a held unit
anyway.

# UNITS

*ib-ready.service*
	The gate. When it gives up, the unit fails and its status shows the cause.

	After the gate has given up, it does not wait again in the same boot. Each later start reads the ports once. So a
	restart of a unit that wants the gate is not delayed by a second timeout.

	*systemctl status ib-ready* shows the result from the boot, or from the last start of the gate. The unit stays
	active if a link is lost later. For the present state, run *ib-ready --status*.

	Put rules in the settings files, not in ExecStart=. The monitor and other checks do not see the gate's flags.

*ib-ready-retry.service*
	Starts when the gate fails. It runs the gate's command with *--retry*, and starts the gate again when the host is
	ready. If you stop the gate, this unit stops too.

*ib-ready-monitor.service*
	The monitor. It runs *--monitor*, and is not enabled by default.

*ib-ready-mounts.service*
	Retries network mounts if the gate gave up or a unit was held in this boot. It starts each mount of
	*remote-fs.target* that has not been mounted yet, until all are mounted. The delay between tries grows until it is
	30 to 60 s. If only *nofail* mounts are missing, it grows until it is 5 to 10 minutes. You do not need to enable
	this unit.

*ib-ready-slurm.service*
	Drains and resumes the node; see SLURM. It also starts the monitor, and makes slurmd start after the gate. It is not
	enabled by default.

*ib-ready-wait@*_UNIT_*.service*, *ib-ready-strict@*_UNIT_*.service*
	These units hold _UNIT_. _slurmd-wait.conf_ uses the first, and the strict drop-ins use the second.

# SLURM

The package alone drains no node. _guide.md_ shows the setup, and _slurm.md_ has the details. Both are in
_/usr/share/doc/ib-ready/docs/_. The setup uses these parts:

_ib-ready-slurm.service_
	Checks the node before slurmd starts, whenever the monitor's verdict changes, and every few minutes. It drains a
	node that fails the check, and ends the reason with *[ib-ready]*. It resumes the node when the check passes again.
	It does not undo a drain that you or another tool made. *journalctl -t ib-ready-slurm* shows what it did.

_/usr/share/ib-ready/slurm-prolog_
	A Slurm Prolog that checks the node before each job. If it finds a fault, it drains the node and fails. Slurm then
	requeues a batch job, and *srun* fails. The Prolog lets the job start if ib-ready cannot tell, or if the only
	problem is invalid settings.

_/usr/share/ib-ready/slurm-health-check_
	Checks the node once, and drains or resumes it. Run it by hand, or as Slurm's HealthCheckProgram.

These scripts have three drain reasons of their own. *--check* and *--status* do not show them.

*no-mount*
	InfiniBand came up late, and the named network file system is not mounted yet. Check the file server, and run
	*systemctl status* on the mount. A mount with *nofail* in _/etc/fstab_ never causes this reason.

*site-check*
	InfiniBand works again, but your own HealthCheckProgram fails. ib-ready runs that program before it resumes a node,
	and requires exit status 0. Fix what the program reports.

*bad-settings*
	ib-ready finds no fault, but it does not resume a node while the settings are invalid. Run
	*ib-ready --check-config*, and fix the settings.

# EXAMPLES

Start slurmd although _slurmd-strict.conf_ holds it. These commands do not resume the node or start any mount.

```
mkdir -p /run/ib-ready/allowed
touch /run/ib-ready/allowed/slurmd.service
systemctl restart slurmd
```

Turn all checks off, so that the host always passes. The restart ends the wait if the gate is still waiting. Delete the
file to turn the checks on again.

```
printf '[Gate]\\nInfiniBand=off\\n' \\
    >/etc/ib-ready.conf.d/zz-off.conf
systemctl restart ib-ready
```

That works only if the other settings are valid. If they are not, boot with *ib_ready.infiniband=off* on the kernel
command line.

Write rules that require the ports of this healthy node. The rules apply to every host of the same product that gets the
file.

```
ib-ready --print-config --from-host \\
    >/etc/ib-ready.conf.d/50-ports.conf
```

Check a new settings file for 64 hosts, and then print the settings that one of them would use:

```
ib-ready --check-config --config=new.conf --host='gpu[001-064]'
ib-ready --print-config --config=new.conf --host=gpu007
```

# MODES

Without a mode, ib-ready runs a wait.

*--check* [*--unit*=_NAME_] [*--health*]
	Check the host once, and print one line. This needs no running service, and with default settings it does not need
	root. It sends nothing to systemd.

	*--unit* applies only the rules that delay that unit; see *Units=* in *ib-ready.conf*(5). It uses the defaults of a
	wait, so one ready port is enough unless your rules require more.

	*--health* is for scripts that drain nodes. If the host fails, a second line says what to try. When root runs it,
	each new verdict is also written to the journal. *--health* works only with the text format.

	If the settings are invalid, *--health* uses the last valid settings of this boot, or else the defaults. The exit
	status is then 1 if the host fails, and 2 otherwise.

	With *--health*, the line of a failing host can end with one or both of these remarks:

	- "; more ports are required than have worked here"
	- "; decided while the settings are invalid"

	The first remark means that a port has never worked, or that the settings require too many ports.

*--status*
	Check the host once, and show a table of all RDMA ports. For each port that is not ready, it shows the cause and
	what to try. It also shows firmware versions, partitions and subnet prefixes. In the table, _ib0+2_ means the
	interface ib0 and two more interfaces.

	The output can include notes, which do not change the verdict. They report:

	- A port that is slower than the host's fastest port, uses only one lane, or has a slow PCIe link.
	- A port with ten or more link losses, or with error counters that have stopped at their maximum.
	- Adapters of one model with different firmware, and one card that uses several PCI slots.
	- Where the cable of a dead port should lead, if your settings say so.
	- A verbs device that is missing, is closed to users, or has no libibverbs provider.
	- A port that is not a full member of any partition, or whose hardware identifier (GUID) is all zeros.
	- A locked-memory limit below 8 MiB, or an interface MTU that is too large for datagram mode.
	- The same warnings about the settings that *--print-config* shows.

*--monitor*
	Keep running, log every change, and update the metrics file of *Textfile=*. With *--json*, also print each new
	verdict. The monitor reads changed settings at its next poll, or when it gets SIGHUP.

*--check-config* [*--host*=_LIST_] [*--product*=_NAME_]
	Look for mistakes in the settings files. You can run this on any machine. Each mistake is printed with its file and
	line, and makes the exit status 1. Invalid settings make it 2. The mistakes are:

	- A *Host=* that looks mistyped, such as *gpu001-064* or *gpu [001-064]*. If a host really has the name gpu001-064,
	  list it in *--host*.
	- A key that is set twice in one section.
	- The name of a network interface where a port is expected.
	- A *MinPorts=* that is larger than the number of ports in *Ports=*.
	- A *Settle=* that is not shorter than *Timeout=*.
	- *InfiniBand=off* for all hosts.
	- A section that applies to all hosts, so that *Unmatched=fail* has no effect.
	- An empty drop-in or *--config* file, which a failed command can leave behind. An empty drop-in that masks another
	  drop-in is allowed.

	*--host* takes a Slurm host list of up to 100,000 names. The output then shows which groups apply to which hosts,
	and which sections apply to none of them. It is a mistake if a listed host would fail as *no-rules*, or if a *Host=*
	misses it only because of leading zeros.

	Sections with *Product=* apply only if you give *--product*, so run the command once for each product. Several
	sections of one name can combine differently on each host. ib-ready checks their *MinPorts=* and *Settle=* only for
	the hosts that you list.

*--print-config*
	Print the effective settings, and where each one is set. Comments at the top list the sections that do not apply to
	this host. They also warn of rules that cannot work here, such as *LiveSM=* on an Omni-Path port. To find those,
	ib-ready reads the ports for at most 1 s.

*--print-config* *--from-host* [*--cabling*]
	Print a settings file that requires the ports that are ready now. It lists their PCI addresses, number, rate and
	PCIe link. It sets *Verbs=* if the ports pass that test, and suggests *MinFirmware=* in a comment. Review the file
	before you copy it to other hosts.

	The file applies to every host with the same product name, including login nodes. Add *Host=* to limit it. If the
	product name is a placeholder or the name of a hypervisor, the file applies only to this host.

	Use *--ports* to choose the ports, and *--min-ports* to put them into one group. Other rule flags are copied into
	each group.

	ib-ready warns on standard error if the file may require too little. It names each port that is down, missing,
	slower than it was, or slower than another port. It also names each adapter without a driver, and each item of
	*--ports* that matches nothing. The warnings do not change the exit status.

	*--cabling* also requires each cable to lead to the same switch and port as now. The file then applies only to this
	host. This option needs root.

*--links*, *--counters*, *--probe*, *--dump*
	List the cables, print the counters, test the data path, or save the host's state for a bug report. See
	*ib-ready-diag*(8).

*--forget*
	Forget which ports have worked, their best rates, and their link losses and errors. Run this as root after you have
	removed a port on purpose, or replaced a bad cable. The command checks the host again and prints the new verdict.
	See THE RECORD OF WHAT HAS WORKED.

	The command applies to all ports of the host, so it also accepts any other port that is lost or slow at that moment.
	Run *--status* first to see whether there is one.

	Your settings still apply. With *MinPorts=8*, a host with seven ports still fails.

	The exit status is 0 if the old record was deleted, whatever the verdict is. Otherwise it is 3. If only the copy in
	_/var/lib/ib-ready_ cannot be deleted, the host is accepted until it reboots. Run the command again when _/var_ is
	mounted and writable.

*--help*, *--version*
	Print a summary of the options, or the version.

# OPTIONS

Each setting in *ib-ready.conf*(5) also has a flag. For example, *--min-ports*=8 sets *MinPorts=8*. Flags cannot be
abbreviated. A check warns about a flag that has no effect on it, such as *--settle*.

*--timeout*=_SPAN_
	The time limit, such as *30s* or *5min*. In a wait, this flag replaces *Timeout=*.

	*--check* and *--status* ignore *Timeout=* in the files. Without this flag, they finish within 5 s. A port that
	takes longer to read fails the check, although it can open the gate. If enough ports are ready, the check waits only
	3 s for the others. Values that are only displayed never change the verdict.

*--format*=*text*|*json*|*nagios*|*prometheus*, *--json*
	The output format. The last two formats work only with a wait, *--check* and *--status*.
	_/usr/share/doc/ib-ready/docs/json.md_ describes the JSON keys.

*--quiet*
	Print only usage errors. ib-ready still writes to the journal.

*--debug*
	Also log the cause of each poll, and each reading that is discarded.

*--retry*
	In a wait or with *--check*, poll once a second until the host passes. *Timeout=* is ignored. With *Wait=no*, a wait
	still polls only once.

	ib-ready reads the settings again when they change. If they are invalid, it waits until you fix them. An invalid
	*--config* file ends the run instead.

	With *--check*, ib-ready uses the rules of a check and writes no journal entries. It notifies systemd as a wait
	does.

*--config*=_FILE_
	Read the settings only from _FILE_ and from flags. _FILE_ can be a pipe. ib-ready reads a pipe only once, and fails
	if no data arrives for 2 s.

*--host*=_NAME_, *--product*=_NAME_
	With *--check*, *--status* or *--print-config*, use the settings for a host of that name or product. ib-ready still
	reads the ports of this host.

*--sysfs-root*=_DIR_
	Read _DIR_ instead of _/sys_, for example in a container or to replay a dump. ib-ready then does not use netlink,
	verbs, or this host's records in _/run_ and _/var_. So *MinMTU=*, *Verbs=*, *--probe* and the address test of
	*Interface=* give *unsupported*, and *Events=yes* has no effect. Rules that query the fabric still use the real
	adapter, through libibumad.

# THE RECORD OF WHAT HAS WORKED

Suppose that a node has had eight ports up, and one of them loses its link. A check then fails, even with no settings.
For this, ib-ready keeps a record of the ports that have been up. The record also has the best rate of each port, and
whether the port had a verbs device. DEFAULTS IN CHECKS in *ib-ready.conf*(5) lists what a check requires.

Waits and checks update the record when they run as root. Other users only read it.

These changes do not make a check fail, and need no action:

- A device is renamed, or a card is moved to another slot.
- A card is replaced. The new card may be slower than the old one, unless Slurm shows the node as drained for
  *slow-link*.
- A cable is moved to another port, so that the same number of ports is up.
- The host boots an image that was made on another machine. ib-ready ignores the record of that machine.
- A port that was never up changes to Ethernet.
- The host creates or removes virtual functions (VFs) or sub-functions. These are virtual adapters that a physical
  adapter provides.

To accept any other change, run *ib-ready --forget*.

The record has two copies. Verdicts use _/run/ib-ready/worked_. The copy in _/var/lib/ib-ready/worked_ survives a
reboot, and the first check after a boot reads it. ib-ready ignores a damaged record.

ib-ready also works if _/var_ is mounted late, is read-only, is on NFS, or hangs. A wait accesses _/var_ only after its
verdict. ib-ready gives up a read or write there after 0.7 s, and a later check tries again. If the copy in _/var_
cannot be written, a check still notices a loss within the same boot.

A diskless node loses both copies when it reboots. If ib-ready has drained the node in Slurm, it reads the number of
ports and the lost rate back from the drain reason. So the node stays drained until you fix it, or until you run
*ib-ready --forget*.

# WHICH PORTS ARE COUNTED

A _counted_ port is a port that ib-ready checks. Only a counted port can be ready. *--status* marks every other port
with one of these words:

*ethernet*
	The link layer of the port is not InfiniBand. Examples are RoCE, iWARP and EFA.

*management*
	The port manages an NVSwitch. ib-ready recognizes it by SMDL=SW\_MNG in the vital product data (VPD) of its PCI
	slot. The VPD is a description that the adapter's maker stores on the card. The subnet management (SMI) sub-devices
	of an adapter get this word too.

*virtual-function*
	The port is a VF or sub-function, and its physical adapter has an RDMA device on this host. To count such a port,
	name it in *Ports=* without a wildcard. A VF inside a virtual machine is counted.

*ignored*
	The port matches *Ignore=*.

An InfiniBand adapter is _pending_ while it is on the PCI bus but has no RDMA port. Usually its driver has not started
yet. A Mellanox adapter in flash recovery mode is pending too. An adapter is not pending in these cases:

- It is bound to vfio-pci or pci-stub.
- It is a VF of an adapter on this host.
- *Ignore=* lists its PCI address.

# VERDICT

A wait or a check prints one line, such as one of these:

```
ready: 8/8 ports
no-link: mlx5_1:1 has no link to a switch; group io (0/1 ports ready)
no-infiniband: irdma0, irdma1 are Ethernet
```

There are three verdicts.

*ready*
	Every group has enough ready ports. The line shows the number of ready ports, and then the number of required ports.
	With no settings, eight healthy ports give 8/8. With *MinPorts=1*, they give 8/1. The required ports of all groups
	are added, so one port that is in two groups gives 1/2.

*not-ready*
	The line starts with a reason instead of this word, and names the device at fault. It ends with the number of ready
	ports and of required ports in the group that failed.

	If several groups fail, the line shows the most serious reason. Within a group, ib-ready considers only as many
	ports as the group requires, and takes the best ones. For example, three ports are ACTIVE, INIT and DOWN. With
	*MinPorts=2*, the reason is *no-sm*, from the port in INIT. A port that has lost its link is named before a port
	that was never up.

*no-infiniband*
	The host passes because it needs no InfiniBand. No port has been counted in this boot, and no adapter is pending.
	*InfiniBand=off* also gives this verdict.

	Two faults can look the same. An adapter may disappear from the PCI bus before it has a port. A ConnectX-3 in the
	mode _auto (eth)_ may change to Ethernet, because its link layer depends on the cable. Set *InfiniBand=required* to
	make both cases fail.

	A check does not give this verdict if the record of what has worked has a port. For example, a host reboots without
	its only adapter. The wait passes, but a check fails with *no-adapter*.

The line has at most 200 bytes, not counting the remarks of *--health*. It contains only printable ASCII, and other
bytes appear as \\xNN. It has no quotes, no times and none of the host's own LIDs.

# REASONS

The most serious reason comes first. No reason ends a wait before its timeout.

@reasons@

# EXIT STATUS

*0*
	The host is ready, or it has no InfiniBand and none is required. With *Wait=no*, a wait also exits with 0 if the
	host is not ready. A wait that is stopped by a signal never exits with 0.

*1*
	The host is not ready. For a wait, this means that it timed out. This status also means that a list of cables or
	counters is incomplete, or that *--check-config* found a mistake.

*2*
	The command line or the settings are invalid.

*3*
	ib-ready cannot tell whether the host is ready. The reason is *no-access*, *no-resources* or *unsupported*, or the
	program failed to initialize.

*--format=nagios* uses the statuses of a Nagios plugin instead. It exits with 0 (OK) for a pass, 2 (CRITICAL) if the
host is not ready, and 3 (UNKNOWN) otherwise.

# JOURNAL

At their start, the gate and the monitor log the sections of the settings that do not apply to this host. After that
they log only changes:

- An adapter appears, is renamed, or disappears.
- A link comes up, is lost, or returns. The entry for a return has the length of the outage.
- The state, LID, SM or rate of a port changes.
- Error counters increase, or a link goes down and up between two polls.
- The verdict changes.

The Slurm scripts log each drain and resume. If a device causes 15 entries in a short time, ib-ready logs only one
summary for it every 30 s. Outside a unit, the entries also go to standard error. On a terminal, a wait also shows the
time that is left.

You can select entries by field, as in *journalctl IB\_DEVICE=mlx5\_0*. Every entry has IB\_EVENT and IB\_ELAPSED\_USEC,
which is the time since ib-ready started. These fields are present where they apply: IB\_DEVICE, IB\_PORT, IB\_STATE,
IB\_PHYS\_STATE, IB\_LID, IB\_SM\_LID, IB\_RATE\_GBPS, IB\_OUTAGE\_USEC, IB\_VERDICT, IB\_REASON, IB\_READY\_PORTS and
IB\_WANTED\_PORTS.

# FILES

_/etc/ib-ready.conf_, _/etc/ib-ready.conf.d/_
	The settings. See *ib-ready.conf*(5).

_/var/lib/ib-ready/worked_
	The copy of the record of what has worked that survives a reboot. The package creates the directory. The program
	never creates it.

The other files are in _/run/ib-ready/_. If a user may not read _vpd_, _seen_ or _links_, that user gets *no-access*
instead of a pass.

_vpd_
	Which PCI functions are management ports. Only root can read VPD, so a run as root saves the result here for other
	users. Until then, other users get *no-access* for a PCI slot with four or more InfiniBand functions. They can also
	get a false *ready* from a management port that has a slot of its own. *--status* says when it could not read the
	VPD.

_seen_
	The ports that have been counted in this boot. *--forget* clears this file.

_links_
	The link losses and errors for *MaxFlaps=* and *MaxLinkErrors=*. *--forget* clears this file.

_worked_, _stored-DEVICE_
	The record of what has worked, and what ib-ready last read from or wrote to the copy in _/var_.

_boot_
	How long the gate waited, and whether it has given up.

_settings_, _health_, _gate-command_
	The last valid settings, the last verdict that *--health* logged, and the command that _ib-ready-retry.service_
	runs.

_allowed/UNIT_
	A unit with a strict drop-in can start when this file exists.

_mounts-awaited_
	This file is created when the gate gives up or a unit is held. It is removed when the required network mounts are
	mounted.

_earlier-drain_
	The reason of ib-ready's Slurm drain from an earlier boot, if there is one. *--forget* clears this file.

_site-check-output_
	The output of your HealthCheckProgram, from the last time that ib-ready ran it.

_prolog-failed_, _found-unfit_, _prolog.lock_, _resume.lock_
	The Slurm scripts use these files to coordinate with each other. The modification time of the first file is when the
	Prolog last refused a job.

# ENVIRONMENT

*NO_COLOR*
	If this variable is set, *--status* uses no color.

*SYSTEMD_PROC_CMDLINE*
	If this variable is set, ib-ready uses its value instead of the kernel command line.

*SLURMD_NODENAME*
	Slurm's name for this node. The Slurm scripts usually find the name themselves. If they do not, set this variable in
	_/etc/sysconfig/slurmd_ or _/etc/default/slurmd_, which _ib-ready-slurm.service_ reads.

# NOTES

While the gate waits, it keeps the verbs devices open. The drivers cannot be unloaded during that time, so *openibd
restart* fails. The same is true for the monitor with *Events=yes*. In all other cases, ib-ready keeps no RDMA device
open between polls. A rule that queries the fabric keeps a umad device open until the query ends.

If the firmware of an adapter hangs, the ib-ready process that reads from it cannot be killed until the firmware
answers. Later runs find that process and do not start another one. However, each run by a user other than root leaves a
process of its own.

Such a process from the monitor can delay a shutdown by three minutes. systemd waits 90 s for it after SIGTERM, and 90 s
more after SIGKILL.

# SEE ALSO

*ib-ready.conf*(5), *ib-ready-diag*(8), *ibstat*(8), *systemd.service*(5), *systemd.mount*(5)
