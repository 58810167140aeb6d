"""What the gate's policy does with calls whose workflow it knows, in cases worked by hand."""

from tests.episodes.playing import episode_of, play, step, times

SERVERS = {"office": {"startup_s": 2, "resident": {"memory_mb": 300}}}


def office(duration_s, **more):
    return step(duration_s, cpu=1, memory_mb=10, server="office", **more)


def test_a_process_that_is_still_starting_is_charged_its_full_size():
    # The last arrival sees two processes that have only begun to start. With its own, the four would not fit.
    first, two, last = {"a": office(9)}, {name: office(9) for name in "bcd"}, {"e": office(9)}
    episode = episode_of(
        first, two, last, capacity="cpu=8,memory_mb=1000", at_s=(0, 20, 20.01), servers=SERVERS
    )
    assert times(play(episode, "gate")) == [
        ("a", 0, 2, 11, "ok"),
        ("b", 20, 20, 29, "ok"),
        ("c", 20, 22, 31, "ok"),
        ("d", 20, 22, 31, "ok"),
        ("e", 29, 29, 38, "ok"),
    ]


def test_short_calls_share_a_process_rather_than_wait_for_a_new_one():
    episode = episode_of(
        {"a": office(0.5)}, {name: office(0.5) for name in "bcd"}, at_s=(0, 10), servers=SERVERS
    )
    assert [one[1:4] for one in times(play(episode, "gate"))[1:]] == [
        (10, 10, 10.5),
        (10.5, 10.5, 11),
        (11, 11, 11.5),
    ]


def test_a_call_does_not_wait_for_ever_behind_one_that_is_late():
    episode = episode_of(
        {"a": office(0.5)}, {"late": office(100), "b": office(0.5)}, at_s=(0, 10), servers=SERVERS
    )
    assert times(play(episode, "gate"))[1] == ("b", 14, 16, 16.5, "ok")


def test_two_calls_of_an_unknown_server_start_on_a_small_machine_and_not_more():
    servers = {"office": {"startup_s": 1, "resident": {"memory_mb": 90}}}
    episode = episode_of(
        {name: office(1, input_mb=size) for name, size in zip("abcd", (1, 2, 4, 99), strict=True)},
        capacity="cpu=4,memory_mb=250",
        servers=servers,
    )
    played = play(episode, "gate")
    assert [one[0] for one in times(played) if one[1] == 0] == ["a", "b"] and not played.failures
