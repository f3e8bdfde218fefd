"""A table while one replica has it loaded: following and appending to its log, running its timers,
and keeping its streams up to date.
"""
