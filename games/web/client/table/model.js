// One open game: what the server says of it, and how much of that the player has seen.

import { all, api, passing } from "../lib/api.js";
import { noteTurn } from "../lib/awaiting.js";
import { redraw } from "../lib/dom.js";
import { witnessCommitments, witnessHands } from "../lib/fairness.js";
import { listen } from "../lib/live.js";
import { clearAlerts } from "../lib/push.js";
import { reopen } from "../lib/router.js";
import { note, notesOn } from "../lib/storage.js";
import { follow } from "../lib/stream.js";
import { MINUTE, backOff, oneAtATime } from "../lib/time.js";
import { announce } from "../ui/notices.js";
import { takers } from "./sending.js";
import { isNews, line, speak } from "./story.js";

const STORY_LENGTH = 300; // Events. The replay has the rest.
const REVEAL_MS = 10_000;

export class Table {
  /** @type {GameEvent[]} */
  events = [];
  /** What happened while the player was away, until they put it aside. @type {GameEvent[]} */
  missed = [];
  /** Ended rounds that are still to be looked at. The first is on the table. @type {EndedRound[]} */
  reveals = [];
  /** @type {Schema["ChatFrame"][]} */
  chat = [];
  /** @type {Schema["Orders"]} */
  orders = { round: null, orders: [] };
  /** @type {Schema["SentInvitation"][]} */
  invited = [];
  /** Why the last move was not played. */
  fault = "";
  /** The player's dice are under the cup, away from the people around them. */
  covered = false;
  /** @type {import("./picker.js").Pick | null} */
  pick = null;

  #signal;
  #heard;
  #chatRead;
  #chatIsBehind = true;
  #adopted = 0;
  #revealed = 0;
  #revealTimer = 0;
  #lookedAway = false;

  /** @param {Game} game @param {AbortSignal} signal */
  constructor(game, signal) {
    this.game = game;
    this.id = game.id;
    this.#signal = signal;
    this.#heard = Math.max(0, game.seq - STORY_LENGTH);
    this.#chatRead = notesOn(game.id).chat ?? 0;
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

  /** The viewer still has dice in a game that goes on. */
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
    const [events] = await Promise.all([this.#fetchEvents(), this.#fetchTheRest()]);
    this.events = events;
    this.#heard = events.at(-1)?.seq ?? this.#heard;
    if (game.you) this.#catchUp();
    if (this.#signal.aborted) return;
    this.#settle();
    if (game.you) listen((frame) => this.#hear(frame), this.#signal);
    else if (!game.finished_at)
      follow(
        () => `/games/${id}/stream?after=${this.#heard}`,
        (frame) => this.#hear(frame),
        this.#signal,
      );
    takers.set(id, ({ game, fault = "" }) => {
      this.fault = fault;
      if (game) this.adopt(game);
      else this.sync();
    });
    this.#signal.addEventListener("abort", () => takers.delete(id));
    document.addEventListener("visibilitychange", () => this.#lookAwayOrBack(), { signal: this.#signal });
    announce(speak(game));
    if (game.you) this.sync(); // For whatever happened before we began to listen.
  }

  /** Work out what is new to the player. A move of their own, from any device, shows that they had seen up to it. */
  #catchUp() {
    const { game, events } = this;
    const seat = game.you?.seat;
    const notes = notesOn(this.id);
    const own = events.findLast(
      (event) =>
        (event.type === "bid_made" && event.seat === seat && !event.stand_in) ||
        (event.type === "round_ended" && event.caller === seat && !event.stand_in),
    );
    const seen = Math.max(notes.seq ?? 0, own?.seq ?? 0);
    const news = events.filter((event) => event.seq > seen && isNews(event));
    if (game.finished_at && notes.seq === undefined) return;
    // Someone who has only just sat down has missed nothing but bids, which are on the table.
    if (notes.seq !== undefined || own || news.some(({ type }) => type !== "bid_made")) this.missed = news;
    const last = game.last_round;
    const bidSince = game.round?.bids.some((bid) => bid.seat === seat && !bid.stand_in);
    if (last && last.number > (notes.round ?? 0) && !bidSince) this.#reveal(last);
  }

  #lookAwayOrBack() {
    if (document.hidden) this.#lookedAway = true;
    else this.#settle();
  }

  /** @param {Schema["Frame"] | null} frame */
  #hear(frame) {
    if (frame && !("game" in frame && frame.game === this.id)) return;
    if (frame?.type === "chat") return this.hearChat(frame);
    if (frame?.type === "you") return;
    if (!frame) this.#chatIsBehind = true;
    if (frame && "seq" in frame && frame.seq <= this.#heard) return;
    this.sync();
  }

  /** @param {Schema["ChatFrame"]} message */
  hearChat(message) {
    if (this.chat.some(({ number }) => number === message.number)) return;
    this.chat = [...this.chat, message].sort((a, b) => a.number - b.number);
    if (message.user?.id !== this.me?.user?.id) announce(`${message.user?.username ?? ""}: ${message.text}`);
    redraw();
  }

  readChat() {
    const chat = this.chat.at(-1)?.number ?? 0;
    if (chat > this.#chatRead && !document.hidden) note(this.id, { chat: (this.#chatRead = chat) });
  }

  /** Take the game from the answer to a request of the player's. @param {Game} game */
  adopt(game) {
    this.#adopted++;
    if (game.seq >= this.game.seq) this.#take(game);
    redraw();
    this.sync();
  }

  sync = oneAtATime(async () => {
    for (let failures = 1; !this.#signal.aborted; failures++) {
      try {
        return await this.#fetch();
      } catch (error) {
        if (this.#signal.aborted) return;
        if (!passing(error)) return void reopen(); // The game is no longer ours to see, and that screen says so.
        await backOff(failures);
      }
    }
  });

  async #fetch() {
    const adopted = this.#adopted;
    const [game, events] = await Promise.all([api("get", "/games/{id}", { id: this.id }), this.#fetchEvents()]);
    if (this.#signal.aborted) return;
    const seated = Boolean(this.game.you);
    if (seated !== Boolean(game.you)) return void reopen();
    this.#heard = events.at(-1)?.seq ?? this.#heard;
    for (const event of events) if (event.type === "game_restored") this.#undo(event.after);
    this.events = [...this.events, ...events].slice(-STORY_LENGTH);
    // After a gap in the connection, or with the page out of sight, news is kept for the player to read.
    const away =
      document.hidden ||
      (this.#chatIsBehind && this.#lookedAway) ||
      events.filter(isNews).length > 6 ||
      events.some(({ type }) => type === "game_restored");
    if (away && seated) this.missed = [...this.missed, ...events.filter(isNews)].slice(-STORY_LENGTH);
    this.#lookedAway = document.hidden;
    for (const event of events) if (event.type === "round_ended") this.#reveal(event, away);
    if (adopted === this.#adopted || game.seq >= this.game.seq) this.#take(game);
    for (const event of events) announce(line(this.game, event));
    if (events.some((event) => event.type === "turn_started")) announce(speak(this.game));
    this.#settle();
    redraw();
    await this.#fetchTheRest();
    redraw();
    // The two answers may be from either side of a move.
    if (this.#heard !== this.game.seq && events.length) this.sync();
  }

  /** Forget what a restore from a backup has undone. @param {number} after */
  #undo(after) {
    this.events = this.events.filter(({ seq }) => seq <= after);
    this.missed = this.missed.filter(({ seq }) => seq <= after);
    this.reveals = [];
    this.chat = [];
    this.#chatIsBehind = true;
  }

  #fetchEvents() {
    return all(api("get", "/games/{id}/events", { id: this.id, query: { after: this.#heard } }));
  }

  async #fetchTheRest() {
    const { id, game } = this;
    if (!game.you) return;
    if (game.status === "waiting") this.invited = await all(api("get", "/games/{id}/invitations", { id }));
    if (!this.#chatIsBehind) return;
    const [chat, orders] = await Promise.all([
      all(api("get", "/games/{id}/chat", { id })),
      this.playing ? api("get", "/games/{id}/orders", { id }) : this.orders,
    ]);
    const newer = this.chat.filter(({ number }) => number > (chat.at(-1)?.number ?? 0));
    this.chat = [...chat, ...newer];
    this.orders = orders;
    this.#chatIsBehind = false;
  }

  /** @param {Game} game */
  #take(game) {
    const before = this.game.last_round?.number ?? 0;
    this.game = game;
    if (game.last_round && game.last_round.number > before) this.#reveal(game.last_round);
    noteTurn(game);
  }

  #settle() {
    const { id, game } = this;
    noteTurn(game);
    if (!game.you || document.hidden) return;
    note(id, { seq: this.#heard });
    if (!game.finished_at) witnessCommitments(game);
    clearAlerts(id);
  }

  /** @param {EndedRound} round */
  #reveal(round, alone = false) {
    if (round.number <= this.#revealed) return;
    this.#revealed = round.number;
    if (this.game.you) witnessHands(this.id, round);
    // Nobody wants to tap through a pile of rounds that they had no part in.
    const watching = !this.me || !round.hands[this.me.seat]?.length;
    const waiting = alone || watching ? [] : this.reveals.slice(0, 1);
    this.reveals = [...waiting, round];
    if (!waiting.length) this.#timeTheReveal();
  }

  /** Where the clock is short, or the viewer only watches, a reveal makes way by itself. */
  #timeTheReveal() {
    clearTimeout(this.#revealTimer);
    if (!this.reveals.length || (this.playing && this.game.clock.turn_seconds > 10 * MINUTE)) return;
    const wait = Math.min(REVEAL_MS, (this.game.clock.turn_seconds * 1000) / 4);
    this.#revealTimer = setTimeout(() => this.game.round && !this.#signal.aborted && this.goOn(), wait);
  }

  /** Put away the reveal that is on the table. */
  goOn() {
    const round = this.reveals.shift()?.number;
    if (round && this.game.you) note(this.id, { round });
    this.#timeTheReveal();
    redraw();
  }
}
