import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import patchdict

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it looks for the child in /proc")


def children():
    """Returns the numbers of this process's children that are alive."""
    found = set()
    for path in Path("/proc").glob("[0-9]*"):
        try:
            parent = int((path / "stat").read_text().rpartition(")")[2].split()[1])
            if parent == os.getpid() and b"--driven" in (path / "cmdline").read_bytes():
                found.add(int(path.name))
        except OSError:
            pass
    return found


def wait_for_no_children():
    deadline = time.monotonic() + 60
    while children() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not children()


def robust(image):
    return patchdict.score(image)["sparsity_robust"]


def test_threads_do_not_collide(grey):
    parts = [grey[:, left:] for left in range(8)]
    with ThreadPoolExecutor(8) as pool:
        got = [score["sparsity_robust"] for score in pool.map(patchdict.score, parts)]
    assert got == [patchdict.score(part)["sparsity_robust"] for part in parts]


@on_linux
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_the_child_ends_with_its_caller(stop):
    script = (
        "import signal, patchdict; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "patchdict.learn('sample:camera', patch=2, method='joint', iterations=10**9, workers=1)"
    )
    environment = os.environ | {"TMPDIR": os.getcwd()}
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.DEVNULL, env=environment) as caller:

        def states():
            for path in Path("/proc").glob("[0-9]*"):
                try:
                    if (path / "cwd").resolve() == Path.cwd() and b"--driven" in (path / "cmdline").read_bytes():
                        yield path
                except OSError:
                    pass

        def wait_until(running):
            deadline = time.monotonic() + 60
            while any(states()) != running and time.monotonic() < deadline:
                time.sleep(0.05)
            assert any(states()) == running

        try:
            wait_until(running=True)
        finally:
            caller.send_signal(stop)
        wait_until(running=False)
    assert stop == signal.SIGKILL or not list(Path().glob("patchdict-*"))


@on_linux
def test_one_child_serves_many_calls_and_then_ends_by_itself(grey):
    wait_for_no_children()
    want, first = robust(grey), children()
    with pytest.raises(patchdict.PatchdictError):
        patchdict.learn(grey, patch=99)
    assert robust(grey) == want and len(first) == 1 and children() == first
    wait_for_no_children()
    assert robust(grey) == want


@on_linux
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_child_that_was_ended_between_calls_is_replaced(grey, stop):
    want = robust(grey)
    for child in children():
        os.kill(child, stop)
    assert robust(grey) == want


@on_linux
def test_an_interrupt_stops_the_work_and_spoils_no_later_call(grey):
    def interrupt(*_):
        raise KeyboardInterrupt

    wait_for_no_children()
    want, earlier = robust(grey), signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, 0.3)
    with pytest.raises(KeyboardInterrupt):
        patchdict.learn(grey, patch=2, method="joint", iterations=10**9)
    signal.signal(signal.SIGALRM, earlier)
    assert not children() and robust(grey) == want


@on_linux
def test_a_child_that_dies_at_work_is_an_error(grey):
    wait_for_no_children()
    robust(grey)
    threading.Timer(0.5, os.kill, [*children(), signal.SIGKILL]).start()
    with pytest.raises(patchdict.PatchdictError, match="ended with the status -9"):
        patchdict.learn(grey, patch=2, method="joint", iterations=10**9)


@on_linux
def test_forks_have_children_of_their_own(grey):
    parts = [grey[:, left:] for left in range(12)]
    want, own = [robust(part) for part in parts], children()
    with multiprocessing.get_context("fork").Pool(3) as pool:
        forked = pool.map_async(robust, parts)
        assert [robust(part) for part in parts] == want == forked.get(60)
    assert children() <= own


def test_paths_follow_the_working_folder(grey, monkeypatch):
    result = patchdict.learn(grey, patch=2)
    Path("inner").mkdir()
    monkeypatch.chdir("inner")
    result.save("out")
    assert Path("out/summary.json").exists()


@on_linux
def test_a_working_folder_that_was_removed_takes_no_file(grey, monkeypatch):
    result = patchdict.learn(grey, patch=2)
    Path("gone").mkdir()
    monkeypatch.chdir("gone")
    Path.cwd().rmdir()
    assert robust(grey) > 0
    with pytest.raises(patchdict.PatchdictError, match="cannot write"):
        result.save("out")


@on_linux
def test_calls_from_a_removed_folder_leave_nothing_open(grey, monkeypatch):
    Path("gone").mkdir()
    monkeypatch.chdir("gone")
    Path.cwd().rmdir()
    before = len(os.listdir("/proc/self/fd"))
    for _ in range(3):
        robust(grey)
    assert len(os.listdir("/proc/self/fd")) <= before


@on_linux
def test_arrays_need_no_right_to_the_working_folder(grey):
    want, folder = robust(grey), Path.cwd()
    folder.chmod(0)
    try:
        assert robust(grey) == want
    finally:
        folder.chmod(0o700)


@pytest.mark.skipif(sys.platform == "win32", reason="it has no umask")
def test_saved_files_follow_the_umask_of_the_moment(grey):
    result = patchdict.learn(grey, patch=2)
    earlier = os.umask(0o077)
    try:
        result.save("out")
        result.show("atoms.png")
    finally:
        os.umask(earlier)
    assert [os.stat(path).st_mode & 0o777 for path in ("out/summary.json", "atoms.png")] == [0o600, 0o600]
