from peakbench.scheduling.ledger import Ledger


def fits(ledger, load):
    return all(amount <= ledger.free[name] for name, amount in ledger.claim(load).items())


def test_what_is_held_comes_back_on_release():
    ledger = Ledger({"cpu": 2000})
    ledger.hold("a", {"cpu": 1500, "unlimited": 7})
    assert fits(ledger, {"cpu": 500})
    assert not fits(ledger, {"cpu": 501})
    ledger.release("a")
    assert ledger.free == {"cpu": 2000}


def test_an_oversized_load_has_the_resource_to_itself():
    ledger = Ledger({"cpu": 2000})
    assert fits(ledger, {"cpu": 9000})
    ledger.hold("huge", {"cpu": 9000})
    assert not fits(ledger, {"cpu": 1})
    assert fits(ledger, {"cpu": 0})


def test_a_quota_comes_back_with_time_and_not_on_release():
    ledger = Ledger({"api": 1000}, {"api": 10_000})
    ledger.hold("a", {"api": 1000}, now=5)
    ledger.release("a")
    ledger.expire(10_004)
    assert (fits(ledger, {"api": 1000}), ledger.next_expiry()) == (False, 10_005)
    ledger.expire(10_005)
    assert (fits(ledger, {"api": 1000}), ledger.next_expiry()) == (True, None)
