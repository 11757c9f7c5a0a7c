import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import pith_codec
from pith_codec._engine import _engine


def comes_back(i):
    return all(pith_codec.decode(pith_codec.encode([i, j])) == f"[{i},{j}]" for j in range(100))


def test_threads_get_their_own_answers():
    with ThreadPoolExecutor(8) as threads:
        assert all(threads.map(comes_back, range(16)))


def test_a_fork_during_calls_keeps_a_conversation(orders):
    conversation, twin = pith_codec.Conversation(), pith_codec.Conversation()
    assert conversation.add(orders) == twin.add(orders)
    second, done = twin.add(orders), threading.Event()

    def keep_busy():
        while not done.is_set():
            assert comes_back(0)

    with ThreadPoolExecutor() as threads:
        busy = threads.submit(keep_busy)
        try:
            for _ in range(5):
                child = multiprocessing.get_context("fork").Process(target=lambda: sys.exit(conversation.add(orders) != second), daemon=True)
                child.start()
                child.join(30)
                assert child.exitcode == 0
        finally:
            done.set()
        busy.result()
    assert conversation.add(orders) == second


def test_calls_go_on_after_the_process_was_killed():
    dictionary = pith_codec.train([{"state": "paid in full"}])
    frame = pith_codec.encode_binary({"state": "paid in full"}, dictionary=dictionary)
    _engine.child.process.kill()
    assert pith_codec.decode(frame, dictionary=dictionary) == '{"state":"paid in full"}'


def test_an_interrupted_call_leaves_no_answer_behind():
    def give_up(*_):
        with pytest.raises(RuntimeError):
            pith_codec.encode(1)
        raise TimeoutError

    assert comes_back(1)
    _engine.child.process.send_signal(signal.SIGSTOP)
    before = signal.signal(signal.SIGALRM, give_up)
    signal.setitimer(signal.ITIMER_REAL, 0.2)
    with pytest.raises(TimeoutError):
        pith_codec.encode([0])
    signal.signal(signal.SIGALRM, before)
    assert comes_back(2)


def test_what_is_dropped_is_released():
    handle = pith_codec.Conversation()._kept.handle
    assert handle in _engine.child.held
    pith_codec.encode(1)
    assert handle not in _engine.child.held


@pytest.mark.parametrize("ending", ["pass", "os._exit(0)", "os.kill(os.getpid(), 9)"])
def test_no_process_is_left(ending):
    # The child shares stderr, so that closes only once the child has ended. A fork lives on until stdin closes.
    script = f"import os, pith_codec\npith_codec.encode(1)\nif not os.fork(): os.close(2); os.read(0, 1); os._exit(0)\n{ending}"
    hold, release = os.pipe()
    try:
        ended = subprocess.run([sys.executable, "-X", "dev", "-c", script], stdin=hold, stderr=subprocess.PIPE, timeout=30, check=False)
    finally:
        os.close(release)
        os.close(hold)
    assert ended.stderr == b""
