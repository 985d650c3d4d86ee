"""keywd tells you what a website is about."""
