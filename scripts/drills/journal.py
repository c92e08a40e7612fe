"""What the clients did and saw, and when each fault was in force: one JSON object a line."""

import json
import threading
import time
from pathlib import Path
from typing import Any

Json = dict[str, Any]


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.Lock()
        path.touch()

    def note(self, kind: str, **facts: Any) -> None:
        line = json.dumps({"kind": kind, "at": time.time(), **facts})
        with self._lock, self.path.open("a") as file:
            print(line, file=file)

    def read(self) -> list[Json]:
        with self._lock:
            return [json.loads(line) for line in self.path.read_text().splitlines()]
