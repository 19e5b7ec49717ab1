from types import SimpleNamespace

from president.client.ui.plain import progress
from president.client.ui.words import Words


def test_a_long_job_is_told_now_and_then_and_a_short_one_never(monkeypatch):
    now, written = 0, []
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: now))
    terminal = SimpleNamespace(words=Words("en"), write=lambda *said, aside: written.append(said))
    notes = progress.ProgressNotes(terminal)
    for now in range(6):
        notes.note("luck.progress", done=now, total=6)
    assert written == [(f"Working out par: {done} of 6 rounds…",) for done in (2, 4)]
