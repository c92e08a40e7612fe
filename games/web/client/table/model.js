// The state of the open game: the server's data, and how much of that the player has seen.

import { allPages, api, isTransient } from "../lib/api.js";
import { updateMyTurn } from "../lib/my-turn.js";
import { redraw } from "../lib/dom.js";
import { saveCommitments, saveHands } from "../lib/fairness.js";
import { listen } from "../lib/user-stream.js";
import { closeNotifications } from "../lib/push.js";
import { reloadScreen } from "../lib/router.js";
import { saveGameNotes, gameNotes } from "../lib/storage.js";
import { followStream } from "../lib/stream.js";
import { MINUTE, backOff, oneAtATime } from "../lib/time.js";
import { announce } from "../ui/notices.js";
import { resultHandlers } from "./pending-moves.js";
import { isNotable, eventLine, turnAnnouncement } from "./log.js";

const MAX_EVENTS = 300; // The log shows only the latest. The replay loads them all.
const REVEAL_MS = 10_000;

export class Table {
  /** @type {GameEvent[]} */
  events = [];
  /** Events from while the player was away, until they are dismissed. @type {GameEvent[]} */
  missed = [];
  /** Ended rounds that the player has not dismissed. The first is being shown. @type {EndedRound[]} */
  reveals = [];
  /** @type {Schema["ChatFrame"][]} */
  chat = [];
  /** @type {Schema["Orders"]} */
  orders = { round: null, orders: [] };
  /** @type {Schema["SentInvitation"][]} */
  invited = [];
  /** Why the last move was not played. */
  errorText = "";
  /** The player has hidden their dice from people who can see the screen. */
  covered = false;
  /** @type {import("./picker.js").Pick | null} */
  pick = null;

  #signal;
  #lastSeq;
  #chatRead;
  #chatIsStale = true;
  #updates = 0;
  #revealed = 0;
  #revealTimer = 0;
  #turnIsNew = false;
  #wasHidden = false;

  /** @param {Game} game @param {AbortSignal} signal */
  constructor(game, signal) {
    this.game = game;
    this.id = game.id;
    this.#signal = signal;
    this.#lastSeq = Math.max(0, game.seq - MAX_EVENTS);
    this.#chatRead = gameNotes(game.id).chat ?? 0;
  }

  /** @param {string} id @param {AbortSignal} signal */
  static async open(id, signal) {
    const table = new Table(await api("get", "/games/{id}", { id }), signal);
    await table.#begin();
    return table;
  }

  get me() {
    return this.game.players[this.game.you?.seat ?? -1];
  }

  /** The viewer still has dice in a running game. */
  get playing() {
    return Boolean(this.game.round && this.me && !this.me.out);
  }

  get standingOrders() {
    return this.orders.round === this.game.round?.number ? this.orders.orders : [];
  }

  get unread() {
    return this.chat.filter(({ number, user }) => number > this.#chatRead && user?.id !== this.me?.user?.id).length;
  }

  async #begin() {
    const { id, game } = this;
    const [events] = await Promise.all([this.#fetchEvents(), this.#fetchPlayerData()]);
    this.events = events;
    this.#lastSeq = events.at(-1)?.seq ?? this.#lastSeq;
    if (game.you) this.#findMissed();
    if (this.#signal.aborted) return;
    this.#markSeen();
    if (game.you) listen((frame) => this.#onFrame(frame), this.#signal);
    else if (!game.finished_at)
      followStream(
        () => `/games/${id}/stream?after=${this.#lastSeq}`,
        (frame) => this.#onFrame(frame),
        this.#signal,
      );
    resultHandlers.set(id, ({ game, errorText = "" }) => {
      this.errorText = errorText;
      if (game) this.update(game);
      else this.sync();
    });
    this.#signal.addEventListener("abort", () => resultHandlers.delete(id));
    document.addEventListener("visibilitychange", () => this.#onVisibilityChange(), { signal: this.#signal });
    announce(turnAnnouncement(game));
    if (game.you) this.sync(); // Fetch anything that happened before the listener was added.
  }

  /** Find the events that the player has not seen. Everything up to their own last move, on any device, was seen. */
  #findMissed() {
    const { game, events } = this;
    const seat = game.you?.seat;
    const notes = gameNotes(this.id);
    const own = events.findLast(
      (event) =>
        (event.type === "bid_made" && event.seat === seat && !event.stand_in) ||
        (event.type === "round_ended" && event.caller === seat && !event.stand_in),
    );
    const seen = Math.max(notes.seq ?? 0, own?.seq ?? 0);
    const news = events.filter((event) => event.seq > seen && isNotable(event));
    if (game.finished_at && notes.seq === undefined) return;
    // On a first visit, list nothing if only bids were missed, because the table shows them.
    if (notes.seq !== undefined || own || news.some(({ type }) => type !== "bid_made")) this.missed = news;
    const last = game.last_round;
    const bidSince = game.round?.bids.some((bid) => bid.seat === seat && !bid.stand_in);
    if (last && last.number > (notes.round ?? 0) && !bidSince) this.#reveal(last);
  }

  #onVisibilityChange() {
    if (document.hidden) this.#wasHidden = true;
    else this.#markSeen();
  }

  /** @param {Schema["Frame"] | null} frame */
  #onFrame(frame) {
    if (frame && !("game" in frame && frame.game === this.id)) return;
    if (frame?.type === "chat") return this.addChat(frame);
    if (frame?.type === "you") return;
    if (!frame) this.#chatIsStale = true;
    if (frame && "seq" in frame && frame.seq <= this.#lastSeq) return;
    this.sync();
  }

  /** @param {Schema["ChatFrame"]} message */
  addChat(message) {
    if (this.chat.some(({ number }) => number === message.number)) return;
    this.chat = [...this.chat, message].sort((a, b) => a.number - b.number);
    if (message.user?.id !== this.me?.user?.id) announce(`${message.user?.username ?? ""}: ${message.text}`);
    redraw();
  }

  markChatRead() {
    const chat = this.chat.at(-1)?.number ?? 0;
    if (chat > this.#chatRead && !document.hidden) saveGameNotes(this.id, { chat: (this.#chatRead = chat) });
  }

  /** Apply the game from the response to a player's action, unless it is outdated. @param {Game} game */
  update(game) {
    this.#updates++;
    if (game.seq >= this.game.seq) this.#setGame(game);
    redraw();
    this.sync();
  }

  sync = oneAtATime(async () => {
    for (let failures = 1; !this.#signal.aborted; failures++) {
      try {
        return await this.#fetch();
      } catch (error) {
        if (this.#signal.aborted) return;
        if (!isTransient(error)) return void reloadScreen(); // Access was lost: show the error screen.
        await backOff(failures);
      }
    }
  });

  async #fetch() {
    const updates = this.#updates;
    const [game, events] = await Promise.all([api("get", "/games/{id}", { id: this.id }), this.#fetchEvents()]);
    if (this.#signal.aborted) return;
    const seated = Boolean(this.game.you);
    if (seated !== Boolean(game.you)) return void reloadScreen();
    this.#lastSeq = events.at(-1)?.seq ?? this.#lastSeq;
    for (const event of events) if (event.type === "game_restored") this.#dropEventsAfter(event.after);
    this.events = [...this.events, ...events].slice(-MAX_EVENTS);
    // Events that arrive after a disconnection, or while the page is hidden, go into the list of missed events.
    const away =
      document.hidden ||
      (this.#chatIsStale && this.#wasHidden) ||
      events.filter(isNotable).length > 6 ||
      events.some(({ type }) => type === "game_restored");
    if (away && seated) this.missed = [...this.missed, ...events.filter(isNotable)].slice(-MAX_EVENTS);
    this.#wasHidden = document.hidden;
    for (const event of events) if (event.type === "round_ended") this.#reveal(event, away);
    if (updates === this.#updates || game.seq >= this.game.seq) this.#setGame(game);
    for (const event of events) announce(eventLine(this.game, event));
    // If the game is older than its events, the announcement waits for the next sync, or it would name the wrong turn.
    this.#turnIsNew ||= events.some((event) => event.type === "turn_started");
    if (this.#turnIsNew && this.game.seq >= this.#lastSeq) {
      this.#turnIsNew = false;
      announce(turnAnnouncement(this.game));
    }
    this.#markSeen();
    redraw();
    await this.#fetchPlayerData();
    redraw();
    // The game and its events are separate requests, so a move may have been made between them.
    if (this.#lastSeq !== this.game.seq && events.length) this.sync();
  }

  /** Discard what a restore from a backup has undone. @param {number} after */
  #dropEventsAfter(after) {
    this.events = this.events.filter(({ seq }) => seq <= after);
    this.missed = this.missed.filter(({ seq }) => seq <= after);
    this.reveals = [];
    this.chat = [];
    this.#chatIsStale = true;
  }

  #fetchEvents() {
    return allPages(api("get", "/games/{id}/events", { id: this.id, query: { after: this.#lastSeq } }));
  }

  async #fetchPlayerData() {
    const { id, game } = this;
    if (!game.you) return;
    if (game.status === "waiting") this.invited = await allPages(api("get", "/games/{id}/invitations", { id }));
    if (!this.#chatIsStale) return;
    const [chat, orders] = await Promise.all([
      allPages(api("get", "/games/{id}/chat", { id })),
      this.playing ? api("get", "/games/{id}/orders", { id }) : this.orders,
    ]);
    const newer = this.chat.filter(({ number }) => number > (chat.at(-1)?.number ?? 0));
    this.chat = [...chat, ...newer];
    this.orders = orders;
    this.#chatIsStale = false;
  }

  /** @param {Game} game */
  #setGame(game) {
    const before = this.game.last_round?.number ?? 0;
    this.game = game;
    if (game.last_round && game.last_round.number > before) this.#reveal(game.last_round);
    updateMyTurn(game);
  }

  #markSeen() {
    const { id, game } = this;
    updateMyTurn(game);
    if (!game.you || document.hidden) return;
    saveGameNotes(id, { seq: this.#lastSeq });
    if (!game.finished_at) saveCommitments(game);
    closeNotifications(id);
  }

  /** @param {EndedRound} round */
  #reveal(round, alone = false) {
    if (round.number <= this.#revealed) return;
    this.#revealed = round.number;
    if (this.game.you) saveHands(this.id, round);
    // Someone who was away, or was not in the round, gets only the latest reveal to dismiss.
    const watching = !this.me || !round.hands[this.me.seat]?.length;
    const waiting = alone || watching ? [] : this.reveals.slice(0, 1);
    this.reveals = [...waiting, round];
    if (!waiting.length) this.#startRevealTimer();
  }

  /** Dismiss the reveal automatically if turns are short, or if the viewer is not playing. */
  #startRevealTimer() {
    clearTimeout(this.#revealTimer);
    if (!this.reveals.length || (this.playing && this.game.clock.turn_seconds > 10 * MINUTE)) return;
    const wait = Math.min(REVEAL_MS, (this.game.clock.turn_seconds * 1000) / 4);
    this.#revealTimer = setTimeout(() => this.game.round && !this.#signal.aborted && this.dismissReveal(), wait);
  }

  dismissReveal() {
    const round = this.reveals.shift()?.number;
    if (round && this.game.you) saveGameNotes(this.id, { round });
    this.#startRevealTimer();
    redraw();
  }
}
