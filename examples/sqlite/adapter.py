"""An adapter around Python's own sqlite3 module, for sqlite.yaml to test."""

import json
import sqlite3
import sys
from typing import Any

STATEMENTS = {
    "insert": "INSERT INTO notes (body) VALUES (:body)",
    "insert-duplicate": "INSERT INTO notes SELECT * FROM notes LIMIT 1",
    "delete-oldest": "DELETE FROM notes WHERE id = (SELECT min(id) FROM notes)",
    "begin": "BEGIN",
    "commit": "COMMIT",
    "rollback": "ROLLBACK",
    "savepoint": "SAVEPOINT mark",
    "release": "RELEASE mark",
    "rollback-to": "ROLLBACK TO mark",
    "close": "PRAGMA optimize",
}


def connect() -> sqlite3.Connection:
    # With no isolation level, the module begins no transaction of its own.
    database = sqlite3.connect(":memory:", isolation_level=None)
    database.execute("CREATE TABLE notes (id INTEGER PRIMARY KEY, body TEXT)")
    return database


def step(database: sqlite3.Connection, do: str, fields: dict[str, Any]) -> dict[str, Any]:
    refused = False
    try:
        database.execute(STATEMENTS[do], fields)
    except sqlite3.IntegrityError:
        refused = True
    (rows,) = database.execute("SELECT count(*) FROM notes").fetchone()
    return {"rows": rows, "refused": refused, "in_transaction": database.in_transaction}


def main() -> None:
    database = connect()
    for line in sys.stdin:
        request = json.loads(line)
        reply = {"id": request["id"]}
        if request["op"] == "hello":
            reply["pipeline"] = True
        elif request["op"] == "reset":
            database.close()
            database = connect()
        elif request["op"] == "step":
            try:
                reply["out"] = step(database, request["do"], request["input"])
            except sqlite3.Error as error:
                reply["fail"] = str(error)
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
