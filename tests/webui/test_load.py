from benchmarks.load import measure


def test_many_clients_get_a_lone_clients_answers_during_updates(files):
    report = measure(str(files), clients=16, seconds=2)
    assert report.requests >= 16
    assert report.updates >= 1
    assert report.passed, report
