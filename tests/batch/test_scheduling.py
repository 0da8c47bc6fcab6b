"""What real models cannot be made to show on demand, with a stand-in for them."""

import itertools
import threading
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cgvqg.images
from cgvqg.batch.job import Job
from cgvqg.batch.local import on_this_machine
from cgvqg.batch.plan import Plan, plan
from cgvqg.errors import CgvqgError
from cgvqg.results.rows import Result


@pytest.fixture
def run_with(monkeypatch):
    def run(infer, workers, decode=lambda number: None):
        def ask(number, *_, **__):
            infer(number)
            return Result(str(number), 1, 1, None, {}, [], [])

        asker = SimpleNamespace(name="stand-in", photo_size=None, settings=lambda *_, **__: {}, ask=ask)
        monkeypatch.setitem(vars(cgvqg), "load", lambda *_, **__: asker)
        monkeypatch.setattr(cgvqg.images, "read_photo", lambda number, **_: decode(number) or number)
        return on_this_machine(Job(), Plan((workers,), 1))

    return run


def test_a_slow_photo_keeps_its_place_and_little_runs_ahead_of_it(run_with):
    tenth_done, endless = threading.Event(), itertools.count()

    def infer(number):
        if number == 10:
            tenth_done.set()
        assert number or tenth_done.wait(60)

    with run_with(infer, workers=2) as runner:
        rows = list(itertools.islice(runner.ask_all(endless), 1000))
    assert [row.image for row in rows] == [str(number) for number in range(1000)]
    assert next(endless) < 1030


def test_one_worker_decodes_the_next_photo_while_it_infers(run_with):
    both_decoded, inferring = threading.Event(), threading.Lock()
    decoded = itertools.count(1)

    def infer(_):
        assert inferring.acquire(blocking=False)
        assert both_decoded.wait(60)
        inferring.release()

    with run_with(infer, 1, decode=lambda _: next(decoded) == 2 and both_decoded.set()) as runner:
        assert [row.image for row in runner.ask_all([0, 1])] == ["0", "1"]


def test_a_fault_on_one_photo_fails_only_that_photo(run_with):
    with run_with(lambda number: 1 / number, workers=1) as runner:
        failed, row = runner.ask_all([0, 1])
    assert (str(failed), row.image) == ("0: unexpected error: ZeroDivisionError('division by zero')", "1")


def test_a_failure_of_the_whole_run_stops_it(run_with):
    def infer(_):
        raise CgvqgError("the answer server is down")

    with pytest.raises(CgvqgError, match="server is down"), run_with(infer, workers=1) as runner:
        list(runner.ask_all(itertools.count()))


@pytest.mark.parametrize(
    ("job", "photos", "cores", "workers", "expected"),
    [
        (Job(), 1, 16, None, Plan((1,), 16)),
        (Job(), 64, 2, None, Plan((2,), 1)),
        (Job(), 20, 16, None, Plan((4,), 4)),
        (Job(), 64, 16, None, Plan((4, 4, 4, 4), 1)),
        (Job(), 64, 10, None, Plan((4, 3, 3), 1)),
        (Job(), 64, 2, 1, Plan((1,), 2)),
        (Job(answerer="local"), 64, 16, None, Plan((1,), 16)),
        (Job(answerer="https://server"), 64, 2, 32, Plan((32,), 1)),
        (Job(device="cuda"), 64, 2, None, Plan((8,), 1)),
        (Job(device="cuda"), 64, 64, None, Plan((16, 16, 16, 16), 1)),
        (Job(device="cuda"), 20, 64, None, Plan((16,), 4)),
        (Job(device="cuda"), 64, 64, 8, Plan((8,), 8)),
    ],
)
def test_plan(job, photos, cores, workers, expected):
    assert plan(job, photos, cores, workers) == expected


@given(st.integers(1, 256), st.integers(1, 1024))
def test_a_long_run_gets_the_workers_that_were_asked_for(cores, workers):
    shares = plan(Job(), 64, cores, workers).workers
    assert sum(shares) == workers
    assert min(shares) >= max(1, max(shares) - 1)
