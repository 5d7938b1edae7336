// The page's few rules against the reference games, which the engine must match too.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { isLegal, replay } from "../js/rules.js";
import { square } from "../js/words.js";

const ULTIMATE = { kind: "ultimate", n: 3, k: 3 };

function legalMoves(position) {
  return position.cells.flatMap((cells, major) =>
    cells.filter((_, minor) => isLegal(position, [major, minor])),
  ).length;
}

test("every position of the reference games has the right number of legal moves", () => {
  const lines = readFileSync(new URL("../../tests/data/reference-games.jsonl", import.meta.url), "utf8");
  const games = lines
    .trim()
    .split("\n")
    .map(JSON.parse)
    .filter(({ variant }) => variant === "ultimate");
  assert.ok(games.length >= 10);
  for (const { moves, legal } of games) {
    assert.deepEqual(
      moves.map((_, ply) => legalMoves(replay(ULTIMATE, moves.slice(0, ply)))),
      legal,
    );
  }
});

test("winning a board with the cell that names it frees the opponent", () => {
  const position = replay(ULTIMATE, [
    [0, 4],
    [4, 0],
    [0, 8],
    [8, 0],
    [0, 0],
  ]);
  assert.deepEqual([position.boards, position.nextBoard, legalMoves(position)], ["x........", null, 70]);
});

test("on a larger board a line may start anywhere, but does not wrap round an edge", () => {
  const owner = (cells) =>
    replay(
      { kind: "ultimate", n: 4, k: 3 },
      cells.flatMap((cell) => [
        [0, cell],
        [cell, 0],
      ]),
    ).boards[0];
  assert.deepEqual(
    [
      [7, 10, 13],
      [5, 6, 7],
      [6, 7, 8],
      [1, 4, 7],
    ].map(owner),
    ["x", "x", ".", "."],
  );
});

test("squares are named as in the terminal", () => {
  assert.equal(square(ULTIMATE, [4, 0]), "d4");
  assert.equal(square({ kind: "grid", rows: 26, cols: 26, k: 5 }, [9, 25]), "z10");
});
