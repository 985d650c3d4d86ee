"""The Spark job: `ingest`'s steps as the map, and `corpus/settle.py` in joins as the reduce."""
