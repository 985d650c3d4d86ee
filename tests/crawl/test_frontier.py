from hypothesis import given
from hypothesis import strategies as st

from keywd_scrapy.crawl.frontier import Frontier, Task
from tests.support.crawling import breadth_first

SITES = ["a.example", "b.example", "c.example"]
urls = st.sampled_from([f"http://{site}/{number}" for site in SITES for number in range(4)])


@given(st.dictionaries(urls, st.lists(urls), min_size=8), st.sets(urls, max_size=2), st.randoms())
def test_depths_are_exact_however_fast_each_site_goes(graph, seeds, chance):
    frontier = Frontier()
    for seed in seeds:
        frontier.offer(Task(0, seed))
    while frontier.waiting(SITES):
        if (task := frontier.pop([chance.choice(SITES)]) or frontier.pop(SITES)) and task.depth < 3:
            for link in graph.get(task.url, ()):
                frontier.offer(Task(task.depth + 1, link))
    assert frontier.depths == breadth_first(graph, seeds, 3)
