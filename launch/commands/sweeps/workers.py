"""Carries out orders on local processes or on a Dask cluster."""

import os
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from tempfile import TemporaryDirectory
from threading import Thread
from typing import TYPE_CHECKING, NamedTuple

import loky

from trundle.launch.commands.garbage import collect_seldom
from trundle.robot.errors import InputError

if TYPE_CHECKING:  # A worker is to be through `_begin` before the slow imports.
    from trundle.launch.commands.sweeps.order import Order, Row

MOST_LOSSES = 3  # Of workers that had one run in hand, before that run is given up.
LOST = "its worker died each time that it was tried. Try it alone, with trundle train."
CONNECT_S = 10
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Run(NamedTuple):
    order: "Order"
    seed: int


Finished = Generator[tuple[Run, "Row"], None, None]


def on_this_machine(runs: list[Run], workers: int | None) -> Finished:
    """A lost worker breaks its whole pool, so a new pool takes what is left."""
    waiting, fruitless = dict(enumerate(runs)), 0
    while waiting:
        before = len(waiting)
        alone = fruitless >= MOST_LOSSES - 1  # Then the run that kills its worker is known.
        batch = dict([next(iter(waiting.items()))]) if alone else dict(waiting)
        size = min(workers or loky.cpu_count(), len(batch))
        # It may also break while runs are still being handed in.
        with _pool(size) as pool, suppress(BrokenProcessPool):
            futures = {pool.submit(_carry_out, run): number for number, run in batch.items()}
            for future in as_completed(futures):
                if not isinstance(future.exception(), BrokenProcessPool):
                    yield waiting.pop(futures[future]), future.result()
                elif alone:
                    run = waiting.pop(futures[future])
                    yield run, {"seed": run.seed, "error": LOST}
        fruitless = fruitless + 1 if len(waiting) == before else 0


def on_a_cluster(runs: list[Run], address: str, say: Callable[[str], None]) -> Finished:
    """Dask gives a lost worker's runs to the others."""
    try:
        import distributed
    except ModuleNotFoundError:
        raise InputError(
            "--scheduler needs Dask. In Trundle's folder, run: pip install '.[dask]'"
        ) from None
    try:
        client = distributed.Client(address, timeout=CONNECT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"no Dask scheduler answers at {address}: {error}. Give the address that "
            "`dask scheduler` prints, or drop --scheduler to use this machine's cores."
        ) from None
    with client:
        if not client.nthreads():
            say(f"Waiting for a worker. Start one with: dask worker {address}")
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


def _end_with_the_sweep(lifeline: Connection) -> None:
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()  # Nothing is ever sent.
    os._exit(1)
