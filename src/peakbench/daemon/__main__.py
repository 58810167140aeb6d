"""The daemon's process. A client starts it, with the listening socket as its standard input."""

import asyncio
import logging
import socket
from logging.handlers import RotatingFileHandler
from pathlib import Path

from peakbench.daemon.link import state_folder
from peakbench.daemon.server import Daemon

Path(state_folder()).mkdir(0o700, parents=True, exist_ok=True)
Path(state_folder()).chmod(0o700)
log_file = RotatingFileHandler(Path(state_folder(), "log"), maxBytes=2**20, backupCount=1, delay=True)
logging.basicConfig(handlers=[log_file], format="%(asctime)s %(message)s")
try:
    asyncio.run(Daemon().serve(socket.socket(fileno=0)))
except Exception:
    logging.exception("the daemon failed")
