import os

from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("seeded")

# The tests start Python hundreds of times. Without bytecode, each start compiles Scrapy anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
