ib-ready(8)

# NAME

ib-ready - wait until InfiniBand is usable, or say why it is not

# SYNOPSIS

*ib-ready* [_MODE_] [_OPTION_...]

# WHEN A NODE IS HELD OR DRAINED

```
ib-ready --status               # the cause, and what to try
ib-ready --check --unit=slurmd  # why that unit is held
journalctl -xt ib-ready         # what happened, each entry explained
```

The cause starts with a word such as *no-link*; see REASONS. When you have fixed the cause, held units start and the node
returns. Do not resume the node by hand, because ib-ready drains it again.

If the node stays drained, *sinfo -R -o '%N %E'* shows the present reason. For *no-mount*, *site-check* and
*bad-settings*, see SLURM. If Slurm shows the node as DOWN, for example after an unexpected reboot, resume it yourself
when the check passes.

If you have removed a port or lowered its rate on purpose, run *ib-ready --forget* as root.

To do without the fabric, put *InfiniBand=off* under *[Gate]* in _/etc/ib-ready.conf_; if the gate is still waiting,
also run *systemctl restart ib-ready*. If the settings are bad, boot with *ib_ready.infiniband=off*.

# DESCRIPTION

Without a mode, *ib-ready* waits until the host is ready, sends *READY=1* if there is a notify socket, and exits.
It polls every 250 ms, and at once on a verbs event.

By default a wait ends when one InfiniBand or Omni-Path port is ACTIVE and knows a subnet manager (SM). A host
without InfiniBand passes at once; one with an adapter on the PCI bus waits for its driver. *ib-ready.conf*(5) adds
stricter rules. Only they, *--links* and *--probe* send to the fabric. No kernel module is ever loaded.

A _check_ is *--check*, *--status*, *--monitor* or *--dump*. By default a check is stricter than a wait. It fails if a
port that has worked on this machine is lost, is slower than before, or has lost its verbs device. It also fails if a
port loses its link more than three times in an hour. See DEFAULTS IN CHECKS in *ib-ready.conf*(5).

# THE RECORD OF WHAT HAS WORKED

ib-ready records which ports have been up, the best rate of each port, and whether the port had a verbs device. Waits
and checks update the record when they run as root. Checks by other users only read it.

The record has two copies. Verdicts use _/run/ib-ready/worked_. The copy in _/var/lib/ib-ready/worked_ survives a reboot,
and the first check of a boot reads it.

ib-ready also works if _/var_ is mounted late, is read-only, is on NFS, or hangs. A wait accesses _/var_ only after its
verdict. Each read or write of the record there is given up after 0.7 s, and a later check tries again. If
_/var/lib/ib-ready_ cannot be written, a check still notices a loss within the same boot. A damaged record counts as no
record.

These changes are not a loss, and need no action:

- A device is renamed, or a card is moved to another slot.
- A card is replaced. The new card may be slower than the old one.
- A cable is moved to another port, so that the same number of ports is up.
- The host boots an image that was made on another machine. ib-ready ignores the record of that machine.
- A port that was never up changes to Ethernet.

A diskless node loses both copies when it reboots. If ib-ready has drained the node in Slurm, it reads the number of ports
and the lost rate back from the reason of the drain. So the node stays drained until it is fixed. The history of link
losses does not survive a reboot.

The record never includes the VFs and sub-functions that this host creates. To accept any other change, use *--forget*.

# UNITS

*ib-ready.service*
	The gate: the wait, before *network-online.target*. At its deadline it fails with the cause, and the boot goes
	on. Keep rules in the settings files: flags in its ExecStart= reach the retry, but no monitor or check.

	After the gate has given up, it does not wait again in the same boot. Each later start checks the host once. So a
	unit with Wants= and After= on the gate restarts without a second *Timeout=*. The gate still recovers when the link
	comes up, through _ib-ready-retry.service_.

	*systemctl status ib-ready* shows the result from the boot, or from the last start of the gate, and says so. The
	unit stays active during a later outage. For the present state, run *ib-ready --status*.

*ib-ready-retry.service*
	After the gate fails, runs its command with *--retry*, and starts it again once the host is ready. Stopping the
	gate stops it too.

*ib-ready-monitor.service*
	Runs *--monitor*. Not enabled by default.

*ib-ready-mounts.service*
	Tries the network mounts again if InfiniBand came late, which means that the gate gave up or a unit was held. It
	starts each mount of *remote-fs.target* that has not been mounted in this boot, until all are mounted. The delay
	between tries grows to 30 to 60 s. When only *nofail* mounts are missing, it grows to 5 to 10 minutes. The gate
	starts this unit, so you need not enable it.

*ib-ready-slurm.service*
	Starts the monitor, and drains or resumes the node; see SLURM. It also makes slurmd start after the gate. Not
	enabled by default.

*ib-ready-wait@*_UNIT_*.service*
	Holds _UNIT_ until the gate has opened or given up. The drop-in _slurmd-wait.conf_ uses it.

*ib-ready-strict@*_UNIT_*.service*
	Waits likewise, and then refuses _UNIT_ unless *--check* *--unit*=_UNIT_ passes. Once it does, it starts _UNIT_,
	unless that was stopped meanwhile. Bad settings keep _UNIT_ down, *Wait=no* does not release it, and *Settle=*
	delays it only until the gate's deadline. _storage.conf_ uses it for storage clients and mounts, and so does
	_slurmd-strict.conf_, which also restarts slurmd whenever it fails.

The drop-ins are in _/usr/share/ib-ready/_. To use one, link it into _/etc/systemd/system/UNIT.d/_. It holds only the
first start in a boot.

# SLURM

Enable _ib-ready-slurm.service_ on each node. When the package is on every node, add these settings to _slurm.conf_:

```
Prolog=/usr/share/ib-ready/slurm-prolog
SchedulerParameters=nohold_on_prolog_fail
```

If you use power saving, also set *SuspendExcStates=DRAIN*. Before Slurm 23.02, set
*SlurmctldParameters=idle_on_node_suspend* instead. The file _integrations.md_ in the package's documentation has the
details.

_ib-ready-slurm.service_
	Checks the node before slurmd starts, and on each new verdict of the monitor. It also checks a healthy node about
	every 5 minutes, and any other node about once a minute. It drains a node that fails the check, and ends the reason
	with *[ib-ready]*. It lifts only its own drain.

	Each call to Slurm has a time limit of 10 s. After a failed call, the service waits about 20 s. That delay doubles
	after each further failure, up to about 5 minutes. *journalctl -t ib-ready-slurm* shows the errors.

_/usr/share/ib-ready/slurm-prolog_
	Checks the node before each job. If it finds a certain fault, it drains the node and fails. Slurm then requeues a
	batch job, and *srun* fails. The Prolog does not fail on a healthy node with invalid settings, or when ib-ready
	cannot tell.

_/usr/share/ib-ready/slurm-health-check_
	Drains or resumes the node once. Run it by hand, or as Slurm's HealthCheckProgram.

These drain reasons come from the Slurm scripts, so *--check* and *--status* do not show them:

*no-mount*
	InfiniBand came late, and the named network file system is not mounted yet. Check the file server, and run
	*systemctl status* on the mount. A mount with *nofail* in _/etc/fstab_ never causes this reason.

*site-check*
	InfiniBand works again, but the site's own HealthCheckProgram fails. ib-ready runs that program before each resume,
	and the program must exit with status 0. Fix what it reports.

*bad-settings*
	ib-ready finds no fault now, but it does not resume a node while the settings are invalid. Run
	*ib-ready --check-config*, and fix the settings.

# EXAMPLES

To lift the hold of _slurmd-strict.conf_, which lifts no drain and starts no mount:

```
mkdir -p /run/ib-ready/allowed
touch /run/ib-ready/allowed/slurmd.service
systemctl restart slurmd
```

To write and check rules:

```
# Require of all such nodes what this healthy one has.
ib-ready --print-config --from-host \\
    >/etc/ib-ready.conf.d/ports.conf

# Check a file against a fleet, and read it as one node would.
ib-ready --check-config --config=new.conf --host='gpu[001-064]'
ib-ready --print-config --config=new.conf --host=gpu007
```

# MODES

*--check* [*--unit*=_NAME_] [*--health*]
	Check once and print one line. It needs no service or root, and never notifies. *--unit* judges as
	that unit's hold does; see *Units=*. With *--unit*, the defaults are those of a wait.

	*--health* is for scripts that drain nodes. A second line says what to try, and each new verdict goes to the
	journal. If the settings are invalid, it uses the last valid settings of this boot, or else the defaults. It then
	exits with 1 if the host fails, and with 2 otherwise.

	With *--health*, a failing line can end with one or both of these remarks:

	- "; more ports are required than have worked here": the settings require more ports than the record has.
	- "; decided while the settings are invalid": the verdict is from the last valid settings, or from the defaults.

*--status*
	Check once and show every RDMA port; the firmware, partitions and subnet prefix of the counted ones; and why a
	port is not counted or not ready. _ib0+2_ is an interface and two more. Notes, which change no verdict, name:

	- a port slower than the host's fastest or at one lane, a narrow PCIe link, ten link losses or more, saturated
	  error counters, differing firmware on one model, a card in several slots, and where a dead port should lead;
	- what would stop a job: a missing or closed verbs node, no provider, no full partition membership, a GUID of
	  zeros, a locked-memory limit below 8 MiB, and an IPoIB MTU too large for datagram mode;
	- what *--print-config* notes.

*--monitor*
	Stay, log every change and keep the metrics file current; *--json* also prints each new verdict. Edited settings
	are read at the next poll, or on SIGHUP.

*--check-config* [*--host*=_LIST_] [*--product*=_NAME_]
	Look for mistakes in the settings files, on any machine. Each finding has its file and line: a *Host=* that looks
	mistyped, a key set twice in a section, an interface named as a port, more *MinPorts=* than *Ports=* names, *Settle=*
	beyond *Timeout=*, *InfiniBand=off* for all hosts, and a section that undoes *Unmatched=fail*. The status is 1 if
	there is a finding.

	A range without brackets, such as *Host=gpu001-064*, is a finding. If a host really has that name, list the host in
	*--host*. A space before the brackets, as in *Host=gpu [001-064]*, is a finding too.

	An empty drop-in or an empty *--config* file is also a finding, because a failed command can leave one. An empty
	drop-in that masks another drop-in is not.

	With a Slurm host list of up to 100,000 names, it shows which groups each set of hosts gets, and which sections are
	for none of them. Hosts that would be *no-rules*, or that a *Host=* misses only by leading zeros, are a finding.
	The hosts are taken to be of *--product*, or of none, so run it once for each product. Sections with one
	header and different conditions may add up, so their *MinPorts=* and *Settle=* are judged only for listed hosts.

*--print-config* [*--from-host*] [*--cabling*]
	Print the settings in force and the origin of each. The first comments name skipped sections, and rules that
	cannot do on this host what they seem to, such as *LiveSM=* on an Omni-Path port. For those it
	reads ports for 1 s at most.

	*--from-host* prints instead a drop-in that pins the ready ports by PCI address, count, rate and PCIe link. It
	applies to every host of this product, login nodes too, unless you add *Host=*. If the product's name is a
	placeholder or a hypervisor's, it applies to this host alone. It sets *Verbs=* where that holds, has *MinFirmware=*
	as a comment, and copies rule flags into each group. *--ports* chooses the ports, and *--min-ports* puts them into
	one group. Review it before you roll it out.

	*--from-host* warns on standard error if the drop-in may require too little. It names each port that is down or gone,
	each adapter without a driver, and each item of *--ports* that matches nothing. It also names each port that is
	slower than before or slower than another port. The warnings do not change the exit status.

	*--cabling* also pins the GUID and port at each cable's far end, for this host alone. It needs root.

*--links*, *--counters*, *--probe*, *--dump*
	Cables, counters, a test of the data path, and a record for a bug report. See *ib-ready-diag*(8).

*--forget*
	Forget which ports have worked, their rates and their link history. The host is then accepted as it is now. Run
	it as root, after you have removed a port on purpose or replaced a bad cable. The command then starts a new record
	and prints the new verdict. Your settings still apply: under *MinPorts=8*, a host with seven ports still fails.
	ib-ready also stops using the reason of a Slurm drain from an earlier boot.

	The status is 0 if the old record is gone, whatever the verdict is. Otherwise the status is 3. If only the copy in
	_/var/lib/ib-ready_ cannot be removed, the host is accepted for this boot. Run the command again when that folder
	is writable. If _/var_ is not mounted yet, run the command again once it is.

*--help*, *--version*
	Print a summary or the version.

# OPTIONS

Each setting of *ib-ready.conf*(5) is a flag as well. Flags cannot be abbreviated. A check warns of one that has no
effect in it, such as *--settle*.

*--timeout*=_SPAN_
	Without it, *--check* and *--status* give their verdict within 5 s, whatever *Timeout=* in a file is.
	So a port that takes longer to read fails a check, though it opens the gate after several reads. A host
	that passes waits only 3 s for its other ports. What is read only to be shown never changes the verdict.

*--format*=*text*|*json*|*nagios*|*prometheus*, *--json*
	Nagios and Prometheus output is for a wait, *--check* and *--status*.

*--quiet*
	Print only usage errors. The journal is still written.

*--debug*
	Also log why each poll is made, and each reading that is set aside.

*--retry*
	With a wait or *--check*: poll once a second until the host passes, whatever *Timeout=* is. Under *Wait=no* a
	wait still polls only once. Changed settings files are read again; bad ones end it only if *--config* names
	them. With *--check* it notifies as a wait does, but keeps the rules of a check and writes no journal entries.

*--config*=_FILE_
	Take settings from _FILE_ and flags alone. A pipe is read only once, and may be silent for 2 s at most.

*--host*=_NAME_, *--product*=_NAME_
	With *--check*, *--status* and *--print-config*: choose sections as that host would. The ports are still this
	host's.

*--sysfs-root*=_DIR_
	Read _DIR_ in place of _/sys_, without netlink, verbs or this host's records. *MinMTU=*, *Verbs=*, *--probe* and
	interface addresses are then *unsupported*, and *Events=yes* has no effect. Fabric queries still go through
	libibumad.

# REASONS

The worst come first. A wait goes on through all of them until its deadline.

@reasons@

# VERDICT

```
ready: 8/8 ports
no-link: mlx5_1:1 has no link to a switch; group io (0/1 ports ready)
no-infiniband: irdma0, irdma1 are Ethernet
```

The line starts with the verdict, or with the reason and any device at fault. It is at most 200 bytes of printable
ASCII without quotes, times or the host's LIDs; other bytes show as \\xNN. A failing line ends with the failing group's
ready and wanted ports. A passing one has all ready ports and the sum of the groups' *MinPorts=*. Eight healthy ports give
8/8 with no settings, in a wait too, and 8/1 under *MinPorts=1*. One port in two groups gives 1/2.
The remarks of *--health* follow the line, and are not part of the 200 bytes.

The host takes its reason from its worst group, and a group from the worst port that it needs: ports that are ACTIVE,
INIT and DOWN give *no-sm* under *MinPorts=2*. The line names a port that was lost before a port that was never up.

A port is _ready_ when it is counted, ACTIVE and not physically down, has a unicast SM LID, and meets its groups'
rules. Every port is _counted_ but these:

*ethernet*
	Any link layer but InfiniBand: RoCE, iWARP, EFA.

*management*
	NVSwitch management functions, with SMDL=SW\_MNG in the VPD of their PCI slot, and SMI sub-devices.

*virtual-function*
	A VF or sub-function whose parent has an RDMA device here too, unless *Ports=* names it without a wildcard.

*ignored*
	Matched by *Ignore=*.

An adapter is _pending_ while it is on the PCI bus without an RDMA port, or is a Mellanox one in flash recovery. It is
not if it is bound to vfio-pci or pci-stub, is a VF of a present parent, or matches *Ignore=pci:*.

The verdict is *ready*, *not-ready*, or *no-infiniband*: no adapter is pending, and no port has counted in this boot.
It also covers an adapter that left the bus without bringing a port, and a ConnectX-3 in mode _auto (eth)_, whose link
layer follows the cable, even if it was InfiniBand before. *InfiniBand=required* catches both.

A check does not give *no-infiniband* while the record of what has worked expects a port. For example, a host reboots
without its only adapter. The wait passes, but a check fails with *no-adapter*.

# EXIT STATUS

*0*
	Ready, or no InfiniBand and none required; or a wait under *Wait=no*. A signal never yields 0 from a wait.

*1*
	Not ready, timed out, or a partial listing.

*2*
	Bad usage or settings.

*3*
	Cannot tell: *no-access*, *no-resources*, *unsupported*, or the program could not set itself up.

*--format=nagios* uses 0, 2 (CRITICAL), and 3 (UNKNOWN) for both 2 and 3.

# JOURNAL

The gate and the monitor log skipped sections, and then only changes: adapters seen, renamed and gone; links up, lost
and back, with the outage's length; port states; LID, SM and rate; rising errors; flaps between polls; and verdicts.
After 15 entries in quick succession a device gets one summary every 30 s. The Slurm scripts add each drain and resume.
Outside a unit the entries go to standard error, and a terminal also gets a countdown.

The fields are IB\_EVENT and IB\_ELAPSED\_USEC (since the start), and where they apply IB\_DEVICE, IB\_PORT,
IB\_STATE, IB\_PHYS\_STATE, IB\_LID, IB\_SM\_LID, IB\_RATE\_GBPS, IB\_OUTAGE\_USEC, IB\_VERDICT, IB\_REASON,
IB\_READY\_PORTS and IB\_WANTED\_PORTS.

# FILES

These are in _/run/ib-ready/_. A caller that cannot read one of the first three gets *no-access* in place of a pass.

_vpd_
	Which PCI functions are for management, as root's runs found; only root can read VPD. Without it, other users get
	*no-access* on a slot with four or more InfiniBand functions, and can get a false *ready* from a management
	function in a slot of its own. *--status* says when VPD went unread.

_seen_
	The ports counted in this boot, by GUID or else PCI address. *--forget* clears it.

_links_
	The history of *MaxFlaps=* and *MaxLinkErrors=*. *--forget* clears it.

_worked_
	The record of what has worked.

_stored-DEVICE_
	What ib-ready last read from _/var/lib/ib-ready/worked_ or wrote to it.

_boot_
	How long the gate waited, when a failed wait began, and whether the gate has given up.

_settings_, _health_, _gate-command_
	The last good settings, the last verdict that *--health* logged, and the retry's command.

_allowed/UNIT_
	Exists once _UNIT_ may start under a strict drop-in.

_mounts-awaited_
	Exists from the time that the gate gives up, or a unit is held, until the required network mounts are mounted.

_earlier-drain_
	The reason of ib-ready's Slurm drain from an earlier boot, or an empty file. *--forget* clears it.

_site-check-output_
	The output of the site's HealthCheckProgram, from the last time that ib-ready ran it.

_prolog-failed_
	Its modification time is the time when _slurm-prolog_ last refused a job.

_found-unfit_, _prolog.lock_, _resume.lock_
	The Slurm scripts use these files to coordinate runs that overlap.

One file survives a reboot:

_/var/lib/ib-ready/worked_
	The second copy of the record of what has worked. The package creates the folder; the program never does.

# ENVIRONMENT

*NO_COLOR*
	No colour in *--status*.

*SYSTEMD_PROC_CMDLINE*
	Stands for the kernel command line.

*SLURMD_NODENAME*
	Slurm's name for this node, for the Slurm scripts. Without it, they use the *-N* option of slurmd, then the result of
	*scontrol show aliases*, and then the short host name. For _ib-ready-slurm.service_, set it in
	_/etc/sysconfig/slurmd_ or _/etc/default/slurmd_.

# NOTES

Until its deadline the gate holds verbs handles, so *openibd restart* is refused. After that, and under *--retry*,
no RDMA handle is held between polls; nor is one by the monitor without *Events=yes*. A fabric rule holds a umad
device while a query is unanswered.

A read of stuck firmware leaves a process that cannot be killed until the firmware answers. Later runs find it and
start no second read, though runs of users other than root each leave their own. A monitor on stuck firmware can delay
a shutdown by three minutes: systemd's final SIGTERM and SIGKILL phases each wait 90 s for that process.

# SEE ALSO

*ib-ready.conf*(5), *ib-ready-diag*(8), *ibstat*(8), *systemd.service*(5)
