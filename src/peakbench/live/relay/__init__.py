"""The relay between a harness and its model, which counts requests and tokens and prices a trial."""
