from collections.abc import Mapping

Executors = Mapping[str, object]
