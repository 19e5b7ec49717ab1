from functools import reduce

import pytest

from president.client.link.reconnecting import Disconnected, Reconnected
from president.client.ui.session.link_state import LinkState
from president.protocol import messages as m

MOVED, CLOSING = m.Moved("Ben", "", 7531), m.Notice("closing")


@pytest.mark.parametrize(
    ("messages", "state", "once_given_up"),
    [
        ([m.Notice("late")], "CONNECTED", "CONNECTED"),
        ([Disconnected()], "RECONNECTING", "LOST"),
        ([CLOSING, Disconnected()], "CLOSED", "CLOSED"),
        ([MOVED, CLOSING, Disconnected()], "MOVED", "LOST"),
        ([MOVED, Disconnected(), Reconnected()], "CONNECTED", "CONNECTED"),
    ],
)
def test_the_hosts_own_word_outlasts_the_cut_that_follows_it(messages, state, once_given_up):
    reached = reduce(LinkState.after, messages, LinkState.CONNECTED)
    assert (reached.name, reached.given_up().name) == (state, once_given_up)
