#!/usr/bin/env bash
# Runs the commands of docs/clusters.md under GNU parallel and a private one-node
# Slurm, and compares each joined result with the unsharded one.
set -euo pipefail
root_directory=$(cd "$(dirname "$0")/../.." && pwd)
export PATH="$root_directory:$PATH:/usr/sbin"

if [ "$(id -u)" != 0 ]; then
	echo "Slurm's node daemon needs root; run this with sudo or in a container" >&2
	exit 2
fi
if ! type slurmctld slurmd sbatch munged parallel >/dev/null 2>&1; then
	apt-get update
	DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends slurm-wlm munge parallel
fi

temp_directory=$(mktemp -d)
daemon_pids=()
stop_daemons() {
	status=$?
	if [ "$status" != 0 ]; then
		tail -n 15 "$temp_directory"/*.log "$temp_directory"/slurm/*.out >&2 || true
	fi
	for ((i = ${#daemon_pids[@]} - 1; i >= 0; i--)); do
		kill "${daemon_pids[i]}" 2>/dev/null && wait "${daemon_pids[i]}" || true
	done
	rm -rf "$temp_directory"
	exit "$status"
}
trap stop_daemons EXIT

# print_block N prints the N-th sh block of docs/clusters.md.
print_block() { awk -v n="$1" '/^```/ { inside = $1 == "```sh" && ++seen == n; next } inside' "$root_directory/docs/clusters.md"; }

start_daemon() {
	"$@" >"$temp_directory/$1.log" 2>&1 &
	daemon_pids+=($!)
}

wait_until() {
	for _ in $(seq 150); do
		if "$@"; then return; fi
		sleep 0.2
	done
	echo "timed out after 30 s waiting for: $*" >&2
	return 1
}

find_free_port() {
	perl -MIO::Socket::INET -e 'print IO::Socket::INET->new(Listen => 1, LocalAddr => "127.0.0.1")->sockport'
}

is_node_idle() { [ "$(sinfo --noheader --format %T 2>/dev/null)" = idle ]; }

start_slurm() {
	# munged requires its socket directory to be accessible to all users.
	chmod 755 "$temp_directory"
	mkdir "$temp_directory/state" "$temp_directory/spool"
	(umask 077 && head -c 128 /dev/urandom >"$temp_directory/munge.key")
	start_daemon munged --foreground --key-file "$temp_directory/munge.key" --socket "$temp_directory/munge.socket" \
		--pid-file "$temp_directory/munge.pid" --seed-file "$temp_directory/munge.seed"
	wait_until test -S "$temp_directory/munge.socket"

	export SLURM_CONF="$temp_directory/slurm.conf"
	cat >"$SLURM_CONF" <<-END
		ClusterName=trial
		SlurmctldHost=localhost(127.0.0.1)
		SlurmctldPort=$(find_free_port)
		SlurmdPort=$(find_free_port)
		CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
		AuthInfo=socket=$temp_directory/munge.socket
		SlurmUser=root
		StateSaveLocation=$temp_directory/state
		SlurmdSpoolDir=$temp_directory/spool
		SlurmctldPidFile=$temp_directory/slurmctld.pid
		SlurmdPidFile=$temp_directory/slurmd.pid
		ProctrackType=proctrack/linuxproc
		TaskPlugin=task/none
		MpiDefault=none
		MailProg=/bin/true
		SelectType=select/cons_tres
		SelectTypeParameters=CR_CPU
		SchedulerParameters=batch_sched_delay=0,sched_interval=1
		SlurmdParameters=config_overrides
		NodeName=localhost NodeAddr=127.0.0.1 CPUs=4
		PartitionName=all Nodes=ALL Default=YES
	END
	start_daemon slurmctld -D
	start_daemon slurmd -D -N localhost
	wait_until is_node_idle
}

# test_recipe NAME N runs sh block N in the directory NAME, and compares its result with the unsharded one.
test_recipe() {
	mkdir -p "$temp_directory/$1"
	cp "$root_directory/testdata/docs/study.yaml" "$temp_directory/$1"
	print_block 1 >"$temp_directory/$1/study.sbatch"
	(cd "$temp_directory/$1" && PARALLEL_HOME="$temp_directory" timeout 180 sh -ec "$(print_block "$2")")
	cmp "$temp_directory/unsharded.json" "$temp_directory/$1/result.json"
	echo "$1: the joined shards equal the unsharded result"
}

approachsim compare "$root_directory/testdata/docs/study.yaml" --output "$temp_directory/unsharded.json"
test_recipe parallel 3
start_slurm
test_recipe slurm 2
