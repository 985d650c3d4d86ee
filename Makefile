# `make` lints, tests, builds the API reference and runs the demo. It needs uv (`pip install uv`).

RUN = uv run --group dev

.PHONY: all lint test docs demo clean

all: lint test docs demo

lint:
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) --all-extras mypy --strict keywd_scrapy
	$(RUN) lint-imports --no-logo

test:
	$(RUN) pytest

docs:
	$(RUN) python -W error::UserWarning docs/build_api.py

demo:
	$(RUN) scrapy crawl keywd -a seeds=demo -a corpus=build/demo

# Leaves output/ alone: a crawl can take hours.
clean:
	rm -rf build dist .venv .hypothesis .import_linter_cache .mypy_cache .pytest_cache .ruff_cache
	find . -name __pycache__ -type d -prune -exec rm -rf {} +
