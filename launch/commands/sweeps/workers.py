"""Carries out orders on local processes or on a Dask cluster."""

import os
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from tempfile import TemporaryDirectory
from threading import Thread
from typing import TYPE_CHECKING, NamedTuple

import loky

from trundle.launch.commands.garbage import collect_seldom
from trundle.robot.errors import InputError

if TYPE_CHECKING:  # A worker is to be through `_begin` before the slow imports.
    from distributed import Client

    from trundle.launch.commands.sweeps.order import Order, Row

MOST_WORKERS = 1024
MOST_LOSSES = 3  # Of workers that had one run in hand, before that run is given up.
LOST = "its worker died each time that it was tried. Try it alone, with trundle train."
CONNECT_S = 10
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Run(NamedTuple):
    order: "Order"
    seed: int

    @property
    def key(self) -> tuple[str, int]:
        return self.order.digest, self.seed


Finished = Generator[tuple[Run, "Row"], None, None]
CarryOut = Callable[[list[Run]], Finished]


@contextmanager
def crew(
    workers: int | None, scheduler: str | None, say: Callable[[str], None]
) -> Iterator[CarryOut]:
    """Start local workers, or connect to a cluster's. Give the function that sets them to work."""
    if workers is not None and not 1 <= workers <= MOST_WORKERS:
        raise InputError(f"--workers is {workers}. Give a number from 1 to {MOST_WORKERS}.")
    if workers and scheduler:
        raise InputError("a cluster has its own workers. Drop --workers or --scheduler.")
    if scheduler:
        with _client(scheduler) as client:
            if not client.nthreads():
                say(f"Waiting for a worker. Start one with: dask worker {scheduler}")
            yield partial(_on_a_cluster, client, scheduler)
    else:
        size = workers or loky.cpu_count()
        with _pool(size) as pool:
            yield partial(_on_this_machine, pool, size)


def _on_this_machine(pool: loky.ProcessPoolExecutor, size: int, runs: list[Run]) -> Finished:
    """A lost worker breaks its whole pool, so a new pool takes what is left."""
    waiting = dict(enumerate(runs))
    yield from _until_broken(pool, waiting)
    fruitless = 0 if len(waiting) < len(runs) else 1
    while waiting:
        before = len(waiting)
        if fruitless < MOST_LOSSES - 1:
            with _pool(min(size, before)) as pool:
                yield from _until_broken(pool, waiting)
        else:
            yield _alone(waiting.pop(next(iter(waiting))))
        fruitless = fruitless + 1 if len(waiting) == before else 0


def _until_broken(pool: loky.ProcessPoolExecutor, waiting: dict[int, Run]) -> Finished:
    """Take each run out of `waiting` as it ends."""
    with suppress(BrokenProcessPool):  # It may also break while runs are still being handed in.
        futures = {pool.submit(_carry_out, run): number for number, run in waiting.items()}
        for future in as_completed(futures):
            if not isinstance(future.exception(), BrokenProcessPool):
                yield waiting.pop(futures[future]), future.result()


def _alone(run: Run) -> tuple[Run, "Row"]:
    """Find out whether this is the run that kills its worker."""
    with suppress(BrokenProcessPool), _pool(1) as pool:
        return run, pool.submit(_carry_out, run).result()
    return run, {"seed": run.seed, "error": LOST}


def _client(address: str) -> "Client":
    try:
        from distributed import Client
    except ModuleNotFoundError:
        raise InputError(
            '--scheduler needs Dask. In Trundle\'s folder, run: pip install ".[dask]"'
        ) from None
    try:
        return Client(address, timeout=CONNECT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"no Dask scheduler answers at {address}: {error}. Give the address that "
            "`dask scheduler` prints, or drop --scheduler to use this machine's cores."
        ) from None


def _on_a_cluster(client: "Client", address: str, runs: list[Run]) -> Finished:
    """Dask gives a lost worker's runs to the others."""
    import distributed

    futures = dict(zip(client.map(_carry_out, runs, pure=False), runs, strict=True))
    for future in distributed.as_completed(futures, loop=client.loop):
        run = futures.pop(future)
        try:
            yield run, future.result()
        except distributed.KilledWorker:
            yield run, {"seed": run.seed, "error": LOST}
        except Exception as error:
            cause = str(error).partition("\n")[0].removesuffix(".") or repr(error)
            raise InputError(
                f"the cluster at {address} failed: {cause}. See that its scheduler runs and "
                "that each worker has this Trundle, then add --resume."
            ) from None


def _carry_out(run: Run) -> "Row":
    return run.order.carry_out(run.seed)


@contextmanager
def _pool(size: int) -> Iterator[loky.ProcessPoolExecutor]:
    """Give workers that end with this process, however it ends, and leave no files behind."""
    lifeline, ours = Pipe(duplex=False)
    with lifeline, ours, TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        env = ONE_THREAD | {"TMPDIR": scratch}
        pool = loky.ProcessPoolExecutor(size, initializer=_begin, initargs=[lifeline], env=env)
        try:
            pool.submit(os.getpid)  # A pool starts its workers with its first task.
            yield pool
        finally:
            pool.shutdown(kill_workers=True)


def _begin(lifeline: Connection) -> None:
    """Keep a worker out of Ctrl-C's way, and its prints out of `--json`."""
    if hasattr(os, "setpgrp"):
        os.setpgrp()
    os.dup2(2, 1)
    collect_seldom()
    Thread(target=_end_with_the_sweep, args=[lifeline], daemon=True).start()
    import_module("trundle.launch.commands.sweeps.order")  # While the sweep is still planning.


def _end_with_the_sweep(lifeline: Connection) -> None:
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()  # Nothing is ever sent.
    os._exit(1)
