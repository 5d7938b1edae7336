// Who this browser is: renaming, carrying the player elsewhere, and becoming another by a code.

import { get } from "./api.js";
import { redeem } from "./connection.js";
import { byId, copyOnClick, make, notify, refill, setText } from "./dom.js";
import { fullName, nameParts, pageOf } from "./names.js";
import { ROOT, becomePlayer, earlierPlayers, keepPlayer, rememberName } from "./storage.js";

/** @import { App } from "./main.js" */
/** @import { Login, Message, PlayerPage, Transfer } from "./protocol.js" */

export class IdentityControls {
  #expiry = 0;
  #app;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
    byId("rename").onclick = byId("rename-me").onclick = () => this.#rename();
    byId("give-code").onclick = async () => {
      const refusal = await app.connection.ask({ type: "transfer" });
      notify(refusal?.message ?? "");
    };
    byId("take-code").onclick = () => this.#takeCode();
  }

  /** @param {Message} message */
  receive(message) {
    if (message.type === "transfer") this.#showCode(message);
    if (message.type !== "welcome" && message.type !== "renamed") return;
    const { player } = message;
    refill(byId("me"), player, () => nameParts(player));
    Object.assign(byId("me"), { href: pageOf(player), ariaLabel: `${fullName(player)}: your page` });
    byId("me").hidden = byId("rename").hidden = byId("my-page").hidden = false;
    byId("my-page", HTMLAnchorElement).href = pageOf(player);
    const earlier = earlierPlayers();
    refill(byId("earlier"), earlier, () =>
      earlier.map((login) => {
        const onclick = () => this.#become(login);
        return make("button", { type: "button", onclick }, "Switch back to ", ...nameParts(login.player));
      }),
    );
  }

  #rename() {
    const { connection } = this.#app;
    prompt("name", connection.welcome?.player.name ?? "", async (name) => {
      const refusal = await connection.ask({ type: "rename", name });
      if (!refusal && connection.welcome) rememberName(connection.welcome.player.name);
      return refusal?.message;
    });
  }

  /** @param {Transfer} transfer */
  #showCode({ code, expires_in_ms }) {
    const until = new Date(Date.now() + expires_in_ms).toLocaleTimeString([], { timeStyle: "short" });
    const field = byId("given-code", HTMLInputElement);
    field.value = code;
    copyOnClick("copy-code", field);
    setText("code-command", `ninefold --server ${ROOT.href} transfer ${code}`);
    setText("code-expiry", `It works once, for ${Math.round(expires_in_ms / 60_000)} min: until ${until}.`);
    clearTimeout(this.#expiry);
    this.#expiry = setTimeout(
      () => setText("code-expiry", "This code has expired. Close this, and ask for another."),
      expires_in_ms,
    );
    byId("give-dialog", HTMLDialogElement).showModal();
  }

  async #takeCode() {
    const present = this.#app.connection.welcome;
    const warns = present && (await hasPlayed(present));
    byId("code-warning").hidden = !warns;
    setText("code-loser", present ? fullName(present.player) : "");
    prompt("code", "", async (code) => {
      if (!this.#app.connection.welcome) return "Wait until the page is connected.";
      const answer = await redeem(code);
      if (answer.type === "error") return answer.message;
      if (answer.player.id === present?.player.id) return "That code is for the player that you already are.";
      await this.#become(answer, present);
    });
  }

  /**
   * A player who has games is kept, for nothing else leads back to them.
   * @param {Login} next
   * @param {Login | null} present
   */
  async #become(next, present = this.#app.connection.welcome) {
    if (!present) return notify("Wait until the page is connected.");
    if (await hasPlayed(present)) keepPlayer(present);
    becomePlayer(next);
    this.#app.connection.dial();
    this.#app.go(pageOf(next.player));
    notify(`You are now ${fullName(next.player)}.`);
  }
}

/**
 * In doubt, they have.
 * @param {Login} login
 */
async function hasPlayed({ player }) {
  /** @type {PlayerPage | {code: string}} */
  const page = await get(`players/${player.id}?limit=1`);
  return !("code" in page && page.code === "no_such_player");
}

/**
 * Opens a dialog with one field, which stays open for as long as its answer is refused.
 * @param {string} id The field's, and the start of the dialog's other ids.
 * @param {string} value
 * @param {(typed: string) => Promise<string | undefined>} submit Resolves to why not, if not.
 */
function prompt(id, value, submit) {
  const [dialog, field] = [byId(`${id}-dialog`, HTMLDialogElement), byId(id, HTMLInputElement)];
  let busy = false;
  field.value = value;
  setText(`${id}-error`, "");
  byId(`${id}-cancel`).onclick = () => dialog.close();
  dialog.onsubmit = async (event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    setText(`${id}-error`, "");
    const refusal = await submit(field.value);
    busy = false;
    if (!refusal) return dialog.close();
    setText(`${id}-error`, refusal);
    field.focus();
  };
  dialog.showModal();
  field.select();
}
