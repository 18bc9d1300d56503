"""The pytest plugin and the conformance suite. Every pytest run imports this, so it stays empty."""
