// The screen of one game: getting into it, playing it, and staying in it.

import { Board } from "./board.js";
import { announce, byId, confirmed, make, notify, refill, setText } from "./dom.js";
import { Game } from "./game.js";
import { drawInvitation, isWatchedByAPerson } from "./invitation.js";
import * as panel from "./panel.js";
import { isLegal, markOf, other, replay } from "./rules.js";
import { recall, remember } from "./storage.js";
import * as words from "./words.js";

/** @import { App } from "./main.js" */
/** @import { At, Chat, Message, Proposal, Request, Room, RoomNews } from "./protocol.js" */

const CHAT_LINES = 100;
const RETRY_MS = 1000;

/** Refusals that pass, after which the same request is right. */
const PASSING = ["unavailable", "rate_limited"];

export class RoomScreen {
  /** @type {Game | null} */
  #game = null;
  /** @type {Board | null} */
  #board = null;
  /** @type {{at: At, rev: number} | null} Drawn at once, and kept until the server has its say. */
  #pending = null;
  /** @type {number | null} How many moves are shown, when that is not all of them. */
  #past = null;
  /** About the cell under the cursor, or one that cannot be played. */
  #hint = "";
  #closed = false;
  #ticker = setInterval(() => this.#drawTimes(), 100);
  #app;
  #code;

  /**
   * @param {App} app
   * @param {string} code
   * @param {Room} [snapshot] If the socket is already in the room.
   */
  constructor(app, code, snapshot) {
    this.#app = app;
    this.#code = code;
    this.#listen();
    if (snapshot) {
      remember("entered", code, "sessionStorage");
      this.#replace(snapshot);
    } else {
      this.#enter();
    }
  }

  close() {
    this.#closed = true;
    clearInterval(this.#ticker);
    byId("room").hidden = true;
    byId("chat").replaceChildren();
    refill(byId("offers"), null, () => []);
    byId("resign-dialog", HTMLDialogElement).close();
    document.onkeydown = null;
    this.#app.connection.ask({ type: "leave", room: this.#code });
  }

  /** @param {Message} message */
  receive(message) {
    if (message.type === "welcome") return void this.#enter();
    if (message.type === "room") {
      if (message.room === this.#game?.room.next) return this.#app.enter(message.room, message);
      if (message.room === this.#code) return this.#replace(message);
      // A pairing can beat the `cancel` that leaving the lobby sent.
      const goThere = { label: "Go to your game", run: () => this.#app.enter(message.room) };
      return message.you && message.abort_in_ms ? notify("You have an opponent.", goThere) : undefined;
    }
    if (!this.#game || !("room" in message) || message.room !== this.#code || message.type === "error")
      return;
    const before = structuredClone(this.#game.room);
    this.#game.apply(message, performance.now());
    this.#hear(message, this.#game, before);
    this.#draw();
  }

  /** @param {boolean} sits Whether to take a free seat. */
  async #enter(sits = isWatchedByAPerson()) {
    let refusal = await this.#ask({ type: sits || this.#game?.room.you ? "join" : "watch" });
    if (refusal && !this.#closed && ["room_full", "game_over"].includes(refusal.code))
      refusal = await this.#ask({ type: "watch" });
    if (this.#closed || refusal?.code === "offline") return;
    if (refusal && PASSING.includes(refusal.code))
      return void setTimeout(() => this.#closed || this.#enter(), RETRY_MS);
    if (refusal) return this.#app.turnAway(refusal.message);
    const { status, you } = this.#game?.room ?? {};
    if (status === "waiting" && you && recall("entered", "sessionStorage") !== this.#code) {
      const run = () => this.#app.becomeSomeoneElse();
      notify("This is your own invitation: all tabs of this browser are one player.", {
        label: "Play the other side here",
        run,
      });
    }
  }

  #listen() {
    /** @type {(what: Proposal) => () => void} */
    const offer = (what) => () => {
      if (byId(what).ariaDisabled !== "true") this.#act({ type: "offer", what, rev: this.#game?.room.rev });
    };
    const clicks = {
      undo: offer("undo"),
      draw: offer("draw"),
      rematch: offer("rematch"),
      sit: () => this.#enter(true),
      claim: () => this.#act({ type: "claim" }),
      resign: () => this.#resign(),
      follow: () => this.#app.enter(this.#game?.room.next ?? this.#code),
      leave: () => this.#app.leave(),
      first: () => this.#step(() => 0),
      back: () => this.#step((shown) => shown - 1),
      forward: () => this.#step((shown) => shown + 1),
      last: () => this.#step(() => Infinity),
    };
    for (const [id, onclick] of Object.entries(clicks)) byId(id).onclick = onclick;
    byId("moves").onclick = ({ target }) => {
      const button = target instanceof Element && target.closest("button");
      if (button) this.#step(() => Number(button.value));
    };
    document.onkeydown = (event) => {
      const step = { ArrowLeft: clicks.back, ArrowRight: clicks.forward }[event.key];
      if (!event.defaultPrevented && !event.altKey && !(event.target instanceof HTMLInputElement)) step?.();
    };
    document.onvisibilitychange = () => {
      if (!this.#closed && !this.#game?.room.you && isWatchedByAPerson()) this.#enter();
    };
    byId("say").onsubmit = async (event) => {
      event.preventDefault();
      const field = byId("chat-text", HTMLInputElement);
      const text = field.value;
      field.value = "";
      if (text.trim() && !(await this.#act({ type: "chat", text }))) field.value ||= text;
    };
    const confirmTaps = byId("confirm-taps", HTMLInputElement);
    confirmTaps.checked = recall("confirm-taps") !== "no";
    confirmTaps.onchange = () => remember("confirm-taps", confirmTaps.checked ? "yes" : "no");
  }

  /** @param {Room} room */
  #replace(room) {
    const before = this.#game?.room;
    const game = (this.#game = new Game(room, performance.now()));
    if (!this.#board) {
      this.#board = new Board(byId("board"), room.shape);
      this.#board.onChoose = (at) => this.#choose(game.room.shape, at);
      this.#board.onPreview = (text) => this.#setHint(text);
      setText("room-title", `Game ${room.room}: ${words.terms(room)}`);
      setText("room-terms", words.terms(room));
      refill(byId("room-rules"), room.variant, () =>
        words.rules(room.variant, room.shape).map((line) => make("li", {}, line)),
      );
      byId("room").hidden = false;
      byId("room-title").focus();
    }
    if (room.rev !== before?.rev) this.#past = null;
    if (room.rev !== before?.rev || room.status !== before.status) {
      const takenBack = before && room.moves.length < before.moves.length ? "The move was taken back. " : "";
      announce(
        `${takenBack}${room.you ? `You are ${words.letter(room.you)}. ` : ""}${panel.standing(game, 0)[0]}.`,
      );
    }
    if (this.#pending?.rev === room.rev && game.isYourTurn) this.#sendMove();
    else this.#pending = null;
    this.#draw();
  }

  /**
   * @param {RoomNews} news
   * @param {Game} game
   * @param {Room} before
   */
  #hear(news, game, before) {
    const { room } = game;
    if (news.type === "moved") {
      this.#pending = null;
      if (game.isYourTurn) this.#past = null;
      const won =
        room.boards?.[news.at[0]] === news.mark ? `, and won ${words.place(room.shape, news.at[0])}` : "";
      const next = room.turn ? `${panel.standing(game, 0)[0]}.` : "";
      announce(`${words.letter(news.mark)} played ${words.square(room.shape, news.at)}${won}. ${next}`);
    } else if (news.type === "ended") {
      this.#pending = this.#past = null;
      announce(words.outcome(room).join(". "));
    } else if (news.type === "offered") {
      announce(panel.describeOffer(room, news));
    } else if (news.type === "declined" && news.by !== room.you) {
      notify(`${words.letter(news.by)} declined the ${news.what === "undo" ? "takeback" : news.what}.`);
    } else if (news.type === "presence" && room.you) {
      const opponent = other(room.you);
      const online = news.online[opponent];
      if (before.players[opponent]?.online === !online)
        announce(`Your opponent is ${online ? "online" : "offline"}.`);
    } else if (news.type === "chat") {
      addChat(news);
    }
  }

  /**
   * @param {Room["shape"]} shape
   * @param {At} at
   */
  #choose(shape, at) {
    const game = this.#game;
    if (this.#past !== null) return this.#step(() => Infinity);
    if (!game?.isYourTurn || this.#pending) return;
    const position = game.positionAt(Infinity);
    if (!isLegal(position, at)) {
      const taken = position.cells[at[0]][at[1]];
      const why = taken
        ? "That cell is taken."
        : `You must play in ${words.place(shape, position.nextBoard)}.`;
      announce(why);
      return this.#setHint(why);
    }
    notify("");
    this.#pending = { at, rev: game.room.rev };
    this.#draw();
    this.#sendMove();
  }

  /** The move carries its `rev`, so sending it twice cannot make it twice. */
  async #sendMove() {
    const move = this.#pending;
    const refusal = move && !this.#closed && (await this.#ask({ type: "move", ...move }));
    if (!refusal || refusal.code === "offline" || this.#pending !== move) return;
    // The end of an outage brings a `room`, and the move goes again then.
    if (refusal.code === "unavailable") return this.#setHint(refusal.message);
    this.#pending = null;
    this.#draw();
    notify(refusal.message);
  }

  async #resign() {
    if (!this.#game) return;
    const { label, question } = panel.resignation(this.#game.room);
    setText("resign-title", question);
    setText("resign-yes", label);
    if (await confirmed("resign-dialog")) this.#act({ type: "resign" });
  }

  /** @param {(shown: number) => number} change */
  #step(change) {
    if (!this.#game) return;
    const { moves, shape } = this.#game.room;
    const shown = Math.max(0, Math.min(change(this.#past ?? moves.length), moves.length));
    this.#past = shown < moves.length ? shown : null;
    announce(
      shown
        ? `Move ${shown}: ${words.letter(markOf(shown - 1))} ${words.square(shape, moves[shown - 1])}.`
        : "The start.",
    );
    this.#draw();
  }

  /** @param {Request} request */
  #ask(request) {
    return this.#app.connection.ask({ ...request, room: this.#code });
  }

  /**
   * Resolves to whether the request took effect. If it did not, the player is told why.
   * @param {Request} request
   */
  async #act(request) {
    const refusal = await this.#ask(request);
    notify(refusal?.message ?? "");
    return !refusal;
  }

  /** @param {string} text */
  #setHint(text) {
    this.#hint = text;
    this.#drawTimes();
  }

  #draw() {
    const game = this.#game;
    if (!game || this.#closed) return;
    const { room } = game;
    const { shape, you, turn, status } = room;
    if (this.#past !== null) {
      const moves = room.moves.slice(0, this.#past);
      this.#board?.show({
        position: game.positionAt(this.#past),
        moves,
        turn: markOf(this.#past),
        yours: false,
        past: true,
      });
    } else if (this.#pending && turn) {
      const moves = [...room.moves, this.#pending.at];
      this.#board?.show({ position: replay(shape, moves), moves, turn: other(turn), yours: false, you });
    } else {
      const live = {
        position: game.positionAt(Infinity),
        moves: room.moves,
        yours: game.isYourTurn,
        you,
        line: room.line,
      };
      this.#board?.show({ ...live, turn: status === "playing" ? turn : null });
    }
    // What was asked as "Abort?" must not be carried out as a resignation.
    if (status === "over" || byId("resign-yes").textContent !== panel.resignation(room).label) {
      byId("resign-dialog", HTMLDialogElement).close();
    }
    byId("invitation").hidden = status !== "waiting" || !you;
    if (status === "waiting") drawInvitation(room.room, this.#app.connection.welcome?.url);
    panel.drawOffers(room, (type, { what }) => this.#act({ type, what, rev: this.#game?.room.rev }));
    panel.drawMoves(room, this.#past ?? room.moves.length);
    setText("watching", room.spectators ? `${room.spectators} watching` : "");
    byId("chat-text", HTMLInputElement).placeholder =
      !you && status === "playing" ? "To other spectators" : "Say something";
    const [headline] = panel.standing(game, 0);
    document.title = `${game.isYourTurn ? "● Your turn" : headline.split(",")[0]} · Ninefold`;
    this.#drawTimes();
  }

  /** Whatever changes with the time alone. */
  #drawTimes() {
    const [game, now] = [this.#game, performance.now()];
    if (!game || this.#closed) return;
    const [headline, detail] = panel.standing(game, now);
    const past = this.#past !== null && `You are looking at move ${this.#past} of ${game.room.moves.length}.`;
    setText("status", headline);
    setText("detail", past || this.#hint || detail);
    panel.drawSeats(game, now);
    panel.drawButtons(game, now);
  }
}

/** @param {Chat} chat */
function addChat({ from, text }) {
  const log = byId("chat");
  log.append(make("p", {}, make("bdi", {}, from.name), " ", make("bdi", {}, text)));
  if (log.childElementCount > CHAT_LINES) log.firstElementChild?.remove();
  log.scrollTop = log.scrollHeight;
}
