// Plays games flat out through Colyseus's own client, for measure.py. It prints one line of JSON
// with the names that ninefold-load uses.
// Usage: node drive.js ADDRESS PID GAMES WARM_UP DURATION, with times in seconds.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@colyseus/sdk";
import { newGame, play, randomMove } from "./rules.js";

const TICK_US = 10_000;
const address = process.argv[2];
const [pid, games, warmUp, duration] = process.argv.slice(3).map(Number);
let moves = 0;

// User and system time.
function cpuUs() {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return (Number(fields[11]) + Number(fields[12])) * TICK_US;
}

// Returns what makes the first move. Each later one is made when both players have the last, and
// the room starts a finished game again by itself.
async function seat() {
  const first = await new Client(`http://${address}`).create("uttt");
  const players = [first, await new Client(`http://${address}`).joinById(first.roomId)];
  let game = newGame();
  let waiting = 0;
  function move() {
    if (game.result) game = newGame();
    const cell = randomMove(game);
    players[game.seq % 2].send("move", { cell });
    play(game, cell);
    waiting = 2;
  }
  for (const player of players) {
    player.onMessage("rejected", () => fail("a move was rejected"));
    player.onDrop(() => fail("a socket was dropped"));
    player.onMessage("moved", ({ seq }) => {
      if (seq !== game.seq) fail(`move ${seq} came in place of ${game.seq}`);
      if (--waiting > 0) return;
      moves++;
      move();
    });
  }
  return move;
}

function fail(why) {
  console.error(`drive.js: ${why}`);
  process.exit(1);
}

const starts = [];
for (let i = 0; i < games; i++) starts.push(await seat());
for (const start of starts) start();
await sleep(warmUp * 1000);
moves = 0;
const [began, before] = [performance.now(), cpuUs()];
await sleep(duration * 1000);
const [seconds, cpu] = [(performance.now() - began) / 1000, cpuUs() - before];
if (!moves) fail("no move was made");
console.log(
  JSON.stringify({
    count: moves,
    per_second: moves / seconds,
    cpu_us: cpu / moves,
    server_busy: cpu / 1e6 / seconds,
  }),
);
process.exit(0);
