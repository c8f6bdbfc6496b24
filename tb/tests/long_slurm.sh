#!/usr/bin/env bash
# Shards as Slurm job arrays, on a one-node cluster that lives only as long as this test. It has a
# network of its own, with nothing but loopback, and keeps its files in a temporary folder.
PATH=$PATH:/usr/sbin:/sbin
if [[ -z ${OWN_NETWORK:-} ]]; then
  if ((EUID != 0)) || ! type slurmctld slurmd sbatch munged mungekey ip >/dev/null; then
    echo "this test needs root, and: apt-get install slurmctld slurmd slurm-client munge iproute2"
    exit 1
  fi
  OWN_NETWORK=1 exec unshare --net bash "$0"
fi
mode=slurm
source tb/tests/regress.sh

cluster=$scratch/cluster
daemons=()
export SLURM_CONF=$cluster/slurm.conf

configure() {
  mkdir -m 755 "$cluster" "$cluster"/{state,spool}
  chmod 711 "$scratch" # munged wants its socket within everyone's reach
  mungekey --keyfile="$cluster/key"
  cat >"$SLURM_CONF" <<-END
	ClusterName=warpstep
	SlurmctldHost=$(hostname -s)(127.0.0.1)
	SlurmUser=root
	AuthInfo=socket=$cluster/socket
	StateSaveLocation=$cluster/state
	SlurmdSpoolDir=$cluster/spool
	SlurmctldPidFile=$cluster/slurmctld.pid
	SlurmdPidFile=$cluster/slurmd.pid
	ProctrackType=proctrack/linuxproc
	TaskPlugin=task/none
	MailProg=/bin/true
	SelectType=select/cons_tres
	SelectTypeParameters=CR_CPU
	SchedulerParameters=batch_sched_delay=0,sched_interval=1
	SlurmdParameters=config_overrides
	NodeName=node NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=2
	PartitionName=all Nodes=node Default=YES
	END
}

start() {
  "$@" &>"$cluster/$1.log" &
  daemons+=($!)
}

# eventually COMMAND...: within two minutes.
eventually() {
  local deadline=$((SECONDS + 120))
  while ((SECONDS < deadline)); do
    "$@" && return
    sleep 1
  done
  fail "never: $*" "$(tail "$cluster"/*.log)"
}

node_is_idle() { [[ $(sinfo --noheader --format=%T 2>/dev/null) == idle ]]; }

stop_cluster() {
  kill "${daemons[@]}"
  wait "${daemons[@]}"
  rm -rf "$scratch"
}

kill_shard() { scancel --name=warpstep-fuzz; }

ip link set lo up
ip address add 127.0.0.2/8 dev lo # with 127.0.0.1 alone, getaddrinfo takes IPv4 to be absent
configure
trap 'status=$?; stop_cluster; exit $((status || failures))' EXIT
start munged --foreground --key-file="$cluster/key" --socket="$cluster/socket" \
  --pid-file="$cluster/munged.pid" --seed-file="$cluster/seed"
eventually test -S "$cluster/socket"
start slurmctld -D
start slurmd -D -N node
eventually node_is_idle

check shards_pass_and_merge
check a_killed_shard_is_reported_and_resumed
