#!/usr/bin/env bash
# with_slurm.sh FOLDER COMMAND...: run a command beside a single-node SLURM that lives in FOLDER.
# The daemons have a network of their own, with nothing but loopback, and end with the command.
set -euo pipefail
if [[ $$ != 1 ]]; then
  exec unshare --net --uts --pid --fork --kill-child --mount-proc bash "$0" "$@"
fi
state=$1
shift

hostname localhost # the daemons listen on the address of the host name
ip link set lo up
ip address add 127.0.0.2/8 dev lo # name look-ups need an address other than 127.0.0.1

# Seen only in here. SLURM_CONF would not do: Snakemake clears it before it calls srun.
mount --bind "$state" /etc/slurm
cat >"$state/slurm.conf" <<EOF
ClusterName=test
SlurmctldHost=localhost
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$state/munge.socket
SlurmUser=root
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/controller.pid
SlurmdPidFile=$state/node.pid
SlurmctldLogFile=$state/controller.log
SlurmdLogFile=$state/node.log
JobCompType=jobcomp/filetxt
JobCompLoc=$state/jobs.txt
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
NodeName=localhost CPUs=4 RealMemory=8000
PartitionName=test Nodes=ALL Default=YES State=UP
EOF

mungekey --create --keyfile "$state/munge.key"
munged --force --key-file "$state/munge.key" --socket "$state/munge.socket" \
  --pid-file "$state/munge.pid" --log-file "$state/munge.log" --seed-file "$state/munge.seed"
slurmctld
slurmd
timeout 60 sh -c 'until sinfo --noheader --format %T | grep -qx idle; do sleep 1; done'
"$@"
