"""The report on episodes: standings, tables, and the account of one play."""
