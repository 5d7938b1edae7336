// The page's few rules against the reference games, which the engine must match too.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { ending, isLegal, replay } from "../js/rules.js";
import { square } from "../js/words.js";

const ULTIMATE = { kind: "ultimate", n: 3, k: 3 };

function legalMoves(position) {
  return position.cells
    .flatMap((cells, major) => cells.map((_, minor) => [major, minor]))
    .filter((at) => isLegal(position, at));
}

/** A game of ultimate in which both sides always make the `nth` legal move. */
function playOut(nth) {
  const moves = [];
  while (!ending(gameOf("ultimate"), moves)) {
    const legal = legalMoves(replay(ULTIMATE, moves));
    moves.push(legal[nth % legal.length]);
  }
  return moves;
}

const REFERENCE_GAMES = readFileSync(
  new URL("../../tests/data/reference-games.jsonl", import.meta.url),
  "utf8",
)
  .trim()
  .split("\n")
  .map(JSON.parse);

function gameOf(variant) {
  const [rows, cols, k] = variant.split(/[xk:]/).map(Number);
  return { variant, shape: rows ? { kind: "grid", rows, cols, k } : ULTIMATE };
}

test("every position of the reference games has the right number of legal moves", () => {
  const games = REFERENCE_GAMES.filter(({ variant }) => variant === "ultimate");
  assert.ok(games.length >= 10);
  for (const { moves, legal } of games) {
    assert.deepEqual(
      moves.map((_, ply) => legalMoves(replay(ULTIMATE, moves.slice(0, ply))).length),
      legal,
    );
  }
});

test("every reference game ends at its last move, with its result", () => {
  for (const { variant, moves, result } of REFERENCE_GAMES) {
    assert.deepEqual(
      moves.map((_, ply) => ending(gameOf(variant), moves.slice(0, ply + 1))?.result),
      [...Array(moves.length - 1).fill(undefined), result],
    );
  }
});

test("the options change how a game ends", () => {
  const result = (variant, columns) =>
    ending(
      gameOf(variant),
      columns.map((col) => [0, col]),
    )?.result;
  const four = [0, 7, 1, 8, 3, 5, 2];
  assert.deepEqual([result("1x9k3", four), result("1x9k3:exact", four)], ["x", undefined]);
  assert.deepEqual([result("1x4k3", [1, 2]), result("1x4k3:early", [1, 2])], [undefined, "draw"]);

  // These three games end with no line, and with 4 boards to 3, 4 to 5, and 4 each.
  const games = [5, 7, 17].map(playOut);
  const results = (variant) => games.map((moves) => ending(gameOf(variant), moves).result);
  assert.deepEqual(results("ultimate"), ["draw", "draw", "draw"]);
  assert.deepEqual(results("ultimate:count"), ["x", "o", "draw"]);
});

test("winning a board with the cell that names it frees the opponent", () => {
  const position = replay(ULTIMATE, [
    [0, 4],
    [4, 0],
    [0, 8],
    [8, 0],
    [0, 0],
  ]);
  assert.deepEqual(
    [position.boards, position.nextBoard, legalMoves(position).length],
    ["x........", null, 70],
  );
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
