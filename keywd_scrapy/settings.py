"""How keywd behaves. What it reads is set in `res/keywd.properties`."""

BOT_NAME = "keywd"
SPIDER_MODULES = ["keywd_scrapy.spiders"]
COMMANDS_MODULE = "keywd_scrapy.commands"

# How many links to follow from a seed, unless the properties file has a `depth`.
# 0: the whole site, by its links and its sitemaps, up to 1,000 pages or `max_pages`.
DEPTH_LIMIT = 0

# Seconds between a site's last answer and the next request. A longer Crawl-delay wins.
DOWNLOAD_DELAY = 1
DOWNLOAD_DELAY_JITTER = 0
CONCURRENT_REQUESTS_PER_DOMAIN = 1  # more than one only counts where there is no delay
CONCURRENT_REQUESTS = 64  # sites side by side

ROBOTSTXT_OBEY = True
ROBOTSTXT_USER_AGENT = "keywd"
USER_AGENT = "keywd/1.2 (keyword analysis; built on Scrapy)"
DEFAULT_REQUEST_HEADERS = {"Accept": "text/html,application/xhtml+xml,*/*;q=0.5"}

# Sent to the seeds' own sites and nowhere else, a header a line: "Cookie: consent=yes".
KEYWD_HEADERS = ""

# Limits for one response: bytes (unpacked too), seconds, redirects in a row, further tries.
DOWNLOAD_MAXSIZE = 20_000_000
DOWNLOAD_TIMEOUT = 30
REDIRECT_MAX_TIMES = 20
RETRY_TIMES = 2
DOWNLOAD_VERIFY_CERTIFICATES = True

# The keyword strategies, in the report's order. Add the import path of your own class.
KEYWD_EXTRACTORS = [
    "keywd_scrapy.extractors.phrases.Phrases",
    "keywd_scrapy.extractors.tf.TermFrequency",
    "keywd_scrapy.extractors.tfidf.TfIdf",
]

# The language of the report and the search page: "de", "en", or "auto" for the corpus's own.
KEYWD_REPORT_LANGUAGE = "auto"

# A spaCy model, or its folder, for each language whose names are wanted: {"de": "de_core_news_md"}.
KEYWD_NAME_MODELS: dict[str, str] = {}

# Add your own here or with -s, which adds to these. keywd's stand aside for other spiders.
ITEM_PIPELINES = {
    "keywd_scrapy.pipelines.ExtractPipeline": 100,
    "keywd_scrapy.pipelines.DedupePipeline": 200,
    "keywd_scrapy.pipelines.TokenizePipeline": 300,
    "keywd_scrapy.pipelines.IndexPipeline": 400,
}
DOWNLOADER_MIDDLEWARES = {
    "keywd_scrapy.middlewares.private.PrivateAddressMiddleware": 50,
    "keywd_scrapy.middlewares.render.RenderMiddleware": 60,
    "keywd_scrapy.middlewares.robots.RobotsMiddleware": 100,
    "keywd_scrapy.middlewares.headers.HeadersMiddleware": 710,
    "keywd_scrapy.middlewares.demo.DemoMiddleware": 740,
    "keywd_scrapy.middlewares.pacing.PacingMiddleware": 950,
}
EXTENSIONS = {
    "keywd_scrapy.extensions.ProgressBar": 100,
    "keywd_scrapy.extensions.ClosingReport": 200,
}

# Each of these two would open a port.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

FEED_EXPORT_ENCODING = "utf-8"
LOG_LEVEL = "ERROR"  # "DEBUG" shows every request
