"""The stored vectors of the docs. Each is found by a digest of its text and of the model that made it."""

from collections.abc import Collection, Mapping
from datetime import timedelta

import numpy as np

from countersign.integrations.embedder import Vector
from countersign.postgres.pools import Connection

_FLOATS = "<f4"
# Rows are decoded on the event loop, so a large read is taken in parts.
_VECTORS_PER_READ = 2000
# A change that is not yet accepted has vectors too, made for its replay.
_KEPT_AT_LEAST = timedelta(days=7)


async def read(conn: Connection, digests: Collection[bytes]) -> dict[bytes, Vector]:
    """Those that are stored."""
    wanted, found = list(digests), dict[bytes, Vector]()
    for start in range(0, len(wanted), _VECTORS_PER_READ):
        rows = await conn.execute(
            "SELECT digest, vector FROM embeddings JOIN unnest(%b::bytea[]) AS digest USING (digest)",
            (wanted[start : start + _VECTORS_PER_READ],),
            binary=True,
        )
        found |= {row["digest"]: np.frombuffer(row["vector"], _FLOATS) for row in await rows.fetchall()}
    return found


async def store(conn: Connection, vectors: Mapping[bytes, Vector]) -> None:
    # In one order, or two workers that store the same rows could deadlock.
    await conn.execute(
        """INSERT INTO embeddings (digest, vector) SELECT * FROM unnest(%b::bytea[], %b::bytea[]) ORDER BY 1
           ON CONFLICT DO NOTHING""",
        (list(vectors), [vector.astype(_FLOATS).tobytes() for vector in vectors.values()]),
    )


async def delete_unused(conn: Connection, in_use: Collection[bytes]) -> None:
    await conn.execute(
        """DELETE FROM embeddings WHERE digest IN (
               SELECT digest FROM embeddings WHERE made_at < now() - %s EXCEPT SELECT unnest(%b::bytea[])
           )""",
        (_KEPT_AT_LEAST, list(in_use)),
    )
