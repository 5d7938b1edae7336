"""A bot that plays random legal moves of ultimate tic-tac-toe, one game after another.

pip install websockets
python3 bot.py ws://127.0.0.1:8181/ws
"""

import json
import random
import sys
from typing import Any

from websockets.sync.client import connect


def choose(game: dict[str, Any]) -> list[int]:
    """Picks a [board, cell]. Put your own ideas here."""
    open_boards = [board for board, state in enumerate(game["boards"]) if state == "."]
    boards = open_boards if game.get("next_board") is None else [game["next_board"]]
    cells = [[board, cell] for board in boards for cell in range(9)]
    return random.choice([at for at in cells if at not in game["moves"]])


def main(url: str) -> None:
    with connect(url) as socket:

        def send(kind: str, **fields: object) -> None:
            socket.send(json.dumps({"type": kind, **fields}))

        send("hello", name="Random", bot=True)
        send("seek", variant="ultimate")
        game: dict[str, Any] = {}
        for event in map(json.loads, socket):
            if event["type"] == "room":  # The whole state, which may come at any time.
                game = event
            elif event["type"] in ("moved", "ended") and game:
                game["moves"] += [event["at"]] if "at" in event else []
                game.update(event)
            else:
                if event["type"] == "error":
                    print(event["message"], file=sys.stderr)
                continue
            if game.get("result"):
                print(f"Game {game['room']}: {game['result']} ({game['reason']})", flush=True)
                send("leave", room=game["room"])
                send("seek", variant="ultimate")
                game = {}
            elif game.get("turn") == game["you"]:
                send("move", room=game["room"], at=choose(game), rev=game["rev"])


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) == 2 else sys.exit(__doc__))
