"""What a corpus says as a whole. Each analysis takes data and returns data."""
