"""A one-node SLURM on loopback, with all its state in one folder. Needs root."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager

CONFIG = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MinJobAge=3600
GresTypes=gpu
NodeName={host} NodeAddr=127.0.0.1 CPUs=8 RealMemory=32000 Gres=gpu:1
PartitionName=cpu Nodes={host} Default=YES State=UP
PartitionName=gpu Nodes={host} State=UP
"""


@contextmanager
def one_node_slurm(folder):
    """Yield the environment in which SLURM's commands reach the cluster."""
    for name in ("state", "spool", "bin"):
        (folder / name).mkdir()
    host, config = socket.gethostname().split(".")[0], folder / "slurm.conf"
    config.write_text(CONFIG.format(host=host, folder=folder, ports=_free_ports()))
    # A GPU needs a file to be scheduled, but no device.
    (folder / "gpu0").touch()
    (folder / "gres.conf").write_text(f"Name=gpu File={folder}/gpu0\n")
    # Snakemake's job-step plugin strips SLURM_CONF.
    srun = folder / "bin/srun"
    srun.write_text(f'#!/bin/sh\nSLURM_CONF={config} exec {shutil.which("srun")} "$@"\n')
    srun.chmod(0o755)
    key = folder / "munge.key"
    key.write_bytes(os.urandom(128))
    key.chmod(0o600)
    path = f"{folder}/bin:{os.environ['PATH']}:/usr/sbin"
    environment = os.environ | {"SLURM_CONF": str(config), "PATH": path}

    with ExitStack() as stack:

        def start(*daemon):
            log = stack.enter_context((folder / f"{daemon[0]}.log").open("w"))
            process = subprocess.Popen(daemon, env=environment, stdout=log, stderr=log)
            stack.callback(process.wait)
            stack.callback(process.terminate)

        files = (f"--{name}-file={folder}/munge.{name}" for name in ("key", "pid", "seed"))
        start("munged", "--foreground", "--force", f"--socket={folder}/munge.socket", *files)
        _wait_until((folder / "munge.socket").exists, folder)
        start("slurmctld", "-D")
        start("slurmd", "-D")
        _wait_until(lambda: "idle" in output(environment, "sinfo", "--noheader"), folder)
        stack.callback(output, environment, "scancel", "--me")
        yield environment


def output(environment, *command):
    return subprocess.run(command, env=environment, capture_output=True, text=True).stdout


def _free_ports():
    with (
        socket.create_server(("127.0.0.1", 0)) as one,
        socket.create_server(("127.0.0.1", 0)) as two,
    ):
        return one.getsockname()[1], two.getsockname()[1]


def _wait_until(ready, folder):
    deadline = time.monotonic() + 60
    while not ready():
        assert time.monotonic() < deadline, [log.read_text() for log in folder.glob("*.log")]
        time.sleep(0.3)
