#!/bin/sh
# Runs a Slurm cluster of one node on loopback, until this script is ended or its stdin closes.
# Usage: slurm-cluster.sh FOLDER CONTROLLER_PORT NODE_PORT, then set SLURM_CONF=FOLDER/slurm.conf.
# It needs root, and Debian's slurmctld, slurmd, slurm-client and munge.
set -eu
folder=$1
PATH=$PATH:/usr/sbin

# The daemons listen on the address of the host's name.
if getent ahostsv4 "$(hostname)" | grep -qv '^127\.' || ! getent ahostsv4 "$(hostname)" >/dev/null; then
  echo "$(hostname) must resolve to a loopback address, or Slurm would listen on the network." >&2
  exit 1
fi

mkdir -p "$folder/state" "$folder/spool"
export SLURM_CONF="$folder/slurm.conf"
cat >"$SLURM_CONF" <<END
ClusterName=mathlens
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=$2
SlurmdPort=$3
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$folder/munge.socket
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1,batch_sched_delay=0,bf_interval=1
MaxArraySize=2
KillWait=2
ReturnToService=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=65536
PartitionName=main Nodes=localhost Default=YES State=UP
END

daemons=
stop() {
  timeout 5 scancel --partition=main || true
  for _ in 1 2 3 4 5; do [ -z "$(timeout 2 squeue --noheader)" ] || sleep 1; done
  for pid in $daemons; do kill "$pid" || true; done
  wait
}
trap stop EXIT
trap exit INT TERM

(umask 077 && head -c 128 /dev/urandom >"$folder/munge.key")
munged --foreground --force --key-file="$folder/munge.key" --socket="$folder/munge.socket" \
  --pid-file="$folder/munged.pid" --seed-file="$folder/munge.seed" >"$folder/munged.log" 2>&1 &
daemons=$!
until [ -S "$folder/munge.socket" ]; do kill -0 "$daemons" && sleep 0.2 || exit 1; done
slurmctld -D >"$folder/slurmctld.log" 2>&1 &
daemons="$! $daemons"
slurmd -D -N localhost >"$folder/slurmd.log" 2>&1 &
daemons="$! $daemons"

tries=0
until [ "$(sinfo --noheader --format=%T 2>/dev/null)" = idle ]; do
  tries=$((tries + 1))
  [ $tries -lt 60 ] || { tail "$folder"/*.log >&2 && exit 1; }
  sleep 0.5
done
echo ready
read -r _ || true
