from keywd_scrapy.corpus.writer import write_corpus

DAY = 86_400


def test_daily_refreshes_ask_at_growing_intervals_for_thirty_days(tmp_path):
    asked = []
    with write_corpus(tmp_path) as writer:
        retries = writer.store.retries
        retries.add({"/a": 1}, DAY)
        for day in range(1, 60):
            retries.remove(retries.expired(now := (day + 1) * DAY))
            if due := retries.due(now):
                asked.append(day)
                retries.add(due, now)
    assert asked == [1, 2, 3, 5, 8, 12, 18, 27]
