"""Work that no charge foresaw is stopped from outside, and costs only itself."""

import json
import multiprocessing
import os
import signal
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial

import psutil
import pytest
from dying_worker import burn, misbehave

import certlang
from certlang.isolation import isolated
from certlang.runtime import processes
from certlang.runtime.caps import Caps
from certlang.runtime.pool import Job, Lost, Pool

JOB = Job(misbehave, Caps(0.1, 50 << 20))
VALID = "problem capset(d=2)\nanswer {0, 1}^2\n"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and fork")

# The command, with a fault put in: a comment sets off work that is not charged.
FAULTY = """
import sys
from certlang.cli import main
from certlang.runtime import budget, processes

def faulty(argv):
    from certlang import sources
    from dying_worker import misbehave

    def certificate(text, asked, read=sources._certificate):
        print("reading", file=sys.stderr, flush=True)
        misbehave(text)
        return read(text, asked)

    sources._certificate = certificate
    budget.hard_caps = main.hard_caps = lambda *_: budget.Caps({seconds}, 100 << 20)
    return whole_process(argv)

whole_process, main._whole_process = main._whole_process, faulty
processes.ON_LINUX &= {forks}
"""


@pytest.fixture
def faulty(tmp_path):
    def start(*argv, forks=True, seconds=1):
        (tmp_path / "faulty.py").write_text(FAULTY.format(forks=forks, seconds=seconds))
        for how in ("valid", "swell", "spin", "poison"):
            (tmp_path / f"{how}.cert").write_text(f"{VALID}# {how}")
        script = f"import sys; sys.path += {sys.path!r}; import faulty; faulty.main.start()"
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        if os.name == "posix":
            pipes["preexec_fn"] = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        return subprocess.Popen([sys.executable, "-c", script, *argv], cwd=tmp_path, **pipes)

    return start


@pytest.mark.parametrize("by_psutil", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_each_way_to_lose_a_worker_costs_one_item(monkeypatch, by_psutil):
    monkeypatch.setattr(processes, "ON_LINUX", processes.ON_LINUX and not by_psutil)
    job = Job(misbehave, Caps(1, 50 << 20))  # on a busy machine, filling the memory takes a while
    with closing(Pool(1)) as pool:
        first, warm, *lost, last = pool.map(job, ["", "", "spin", "swell", "poison", ""])
    assert first == warm != last and os.getpid() not in (first, last)
    assert [getattr(each.cause, "code", "died") for each in lost] == ["clock", "memory", "died"]
    assert not psutil.pid_exists(first) and not psutil.pid_exists(last)


def test_waiting_is_not_work_and_an_exception_keeps_the_worker():
    with closing(Pool(1)) as pool:
        (worker,) = pool.each(JOB, [""])
        assert pool.each(JOB._replace(function=time.sleep), [0.3]) == [None]
        with pytest.raises(ValueError, match="invalid literal"):
            pool.each(JOB._replace(function=int), ["x"])
        assert pool.each(JOB, [""]) == [worker]
        psutil.Process(worker).kill()
        assert not isinstance(pool.each(JOB, [""])[0], Lost)


def test_short_jobs_do_not_add_up():
    job = Job(burn, Caps(0.2, 50 << 20))
    with closing(Pool(1)) as pool:
        for seconds in [0.008] * 30 + [0.05]:
            assert pool.each(job, [seconds]) == [None]
            time.sleep(0.03)


def test_an_isolated_check_gives_the_same_verdict(tmp_path, monkeypatch):
    (tmp_path / "cap.txt").write_text("00\n11\n22\n")
    sources = [VALID, "answer {9^9^9}", "answer {0, 1", [[0, 0], [0, 1]], tmp_path / "cap.txt"]
    expected = [certlang.check(source, "capset(d=2)").to_json() for source in sources]
    check = partial(certlang.check, problem="capset(d=2)", isolated=True)
    with ThreadPoolExecutor(5) as threads:
        assert [verdict.to_json() for verdict in threads.map(check, sources)] == expected
    monkeypatch.chdir(tmp_path)
    assert check(sources[-1].relative_to(tmp_path)).status == "invalid"
    assert check([lambda: 0]).code == "not-picklable"


def test_a_worker_reports_progress_and_knows_added_families(tmp_path, monkeypatch):
    monkeypatch.setattr("certlang.families.declared._added", {})
    path, heard = tmp_path / "small.family", []
    path.write_text('family small(n) statement "A small number." given x: int require x < n')
    certlang.add_families(path)
    path.unlink()
    text = "f(k) = k if k < 2 else f(k - 1) + f(k - 2) answer f(22) % 2"
    assert certlang.check(text, "small(n=2)", isolated=True, progress=lambda *x: heard.append(x))
    assert heard


def answer_from_a_fork(results):
    results.put((isolated(os.getppid, 1, 1 << 20), os.getpid()))


@posix_only
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_starts_workers_of_its_own():
    worker = isolated(os.getpid, 1, 1 << 20)
    context = multiprocessing.get_context("fork")
    results = context.Queue()
    context.Process(target=answer_from_a_fork, args=(results,), daemon=True).start()
    parent_of_worker, fork = results.get(timeout=100)
    assert parent_of_worker == fork and isolated(os.getpid, 1, 1 << 20) == worker


@pytest.mark.parametrize("forks", [True, pytest.param(False, marks=pytest.mark.slow)])
def test_a_batch_of_files_goes_on(faulty, forks):
    names = [f"{how}.cert" for how in ("valid", "swell", "poison", "valid")]
    command = faulty("check", "--json", *names, forks=forks)
    reports = list(map(json.loads, command.communicate()[0].splitlines()))
    assert [each["file"] for each in reports] == names and command.returncode == 70
    assert [each["status"] for each in reports] == ["valid", "undecided", "error", "valid"]


def test_an_archive_in_a_pipe_goes_on(faulty, tmp_path):
    command = faulty("check", "-")
    with zipfile.ZipFile(tmp_path / "both.zip", "w") as archive:
        for name in ("swell.cert", "valid.cert"):
            archive.write(tmp_path / name, name)
    output, _ = command.communicate((tmp_path / "both.zip").read_bytes())
    assert output.splitlines()[-1] == b"1 valid, 1 undecided" and command.returncode == 3


@pytest.mark.slow
def test_watching_goes_on(faulty, tmp_path):
    with faulty("check", "--watch", "--json", "valid.cert", "swell.cert") as command:
        try:
            reports = [json.loads(command.stdout.readline()) for _ in range(2)]
            (tmp_path / "new").write_text(VALID.replace("1}", "1, 2}"))
            (tmp_path / "new").replace(tmp_path / "valid.cert")
            reports.append(json.loads(command.stdout.readline()))
        finally:
            command.kill()
    assert [each["status"] for each in reports] == ["valid", "undecided", "invalid"]


def test_any_other_command_is_stopped(faulty):
    command = faulty("expand", "spin.cert", seconds=0.5)
    output, errors = command.communicate()
    assert (command.returncode, output) == (3, b"") and b"undecided[clock]" in errors


@posix_only
@pytest.mark.parametrize(("sent", "status"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_no_process_outlives_the_command(faulty, sent, status):
    command = faulty("check", "spin.cert", seconds=20)
    command.stderr.readline()
    (child,) = psutil.Process(command.pid).children()
    command.send_signal(signal.Signals[sent])
    try:
        _, errors = command.communicate(timeout=60)  # the child too must close the pipes
    finally:
        with suppress(psutil.Error):
            child.kill()
    assert command.returncode == status and b"Traceback" not in errors


MEASURED = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:])
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
"""


@pytest.mark.slow
@posix_only
def test_the_certificates_that_need_caps(shared, tmp_path):
    for path in sorted((shared / "acceptance").glob("limit-*.cert")):
        text = path.read_text()
        if "#: needs caps" in text:
            allowance = "--budget", "1", "--memory", "256M"
            command = [sys.executable, "-m", "certlang", "check", path, "--json", *allowance]
            # A child inherits the peak memory of its parent, so a small process stands between.
            done = subprocess.run([sys.executable, "-c", MEASURED, *command], capture_output=True)
            status, peak = json.loads(done.stdout)["status"], int(done.stderr.split()[-1])
            assert status in text.splitlines()[0], path
            assert peak * (1 if sys.platform == "darwin" else 1024) < 700e6, path
