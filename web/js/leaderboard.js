// The best established ratings of one variant, in the lobby.

import { get } from "./api.js";
import { byId, make, setText } from "./dom.js";
import { nameLink } from "./names.js";

/** @import { Leader, Leaderboard, Refusal } from "./protocol.js" */

const SHOWN_AT_FIRST = 10;

/** Only the latest answer is drawn, in whatever order they come. */
let asked = 0;

/** @param {string} me The id of the player who is looking. */
export async function loadLeaderboard(me) {
  const [select, ask] = [byId("leaders-variant", HTMLSelectElement), ++asked];
  select.onchange = () => loadLeaderboard(me);
  /** @type {Leaderboard | Refusal} */
  const answer = await get(`leaderboard?${new URLSearchParams({ variant: select.value })}`);
  if (ask !== asked) return;
  const { people, bots } = "code" in answer ? { people: [], bots: [] } : answer;
  const empty = `${bots.length ? "No person" : "Nobody"} is ranked yet. A rating is listed once it has settled, after about a dozen rated games, so first place is open.`;
  setText("no-leaders", "code" in answer ? answer.message : people.length ? "" : empty);

  /** @param {number} count */
  const draw = (count) => {
    byId("leaders").replaceChildren(table("People", people, count, me), table("Bots", bots, count, me));
    byId("all-leaders").hidden = Math.max(people.length, bots.length) <= count;
  };
  draw(SHOWN_AT_FIRST);
  byId("all-leaders").onclick = () => {
    draw(Infinity);
    const firstNew = `tbody tr:nth-child(${SHOWN_AT_FIRST + 1}) a`;
    /** @type {HTMLElement | null} */ (byId("leaders").querySelector(firstNew))?.focus();
  };
}

/**
 * @param {string} kind
 * @param {Leader[]} leaders
 * @param {number} count
 * @param {string} me
 */
function table(kind, leaders, count, me) {
  if (!leaders.length) return "";
  const headings = ["Rank", kind, "Rating", "Games"].map((text) => make("th", { scope: "col" }, text));
  const rows = leaders.slice(0, count).map((leader, index) => {
    const cells = [`${index + 1}`, nameLink(leader), `${leader.rating}`, `${leader.games}`];
    return make("tr", { ariaCurrent: `${leader.id === me}` }, ...cells.map((cell) => make("td", {}, cell)));
  });
  const head = make("thead", {}, make("tr", {}, ...headings));
  return make("table", { ariaLabel: kind }, head, make("tbody", {}, ...rows));
}
