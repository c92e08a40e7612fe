// Perudo's bids and dudo on boardgame.io, with hidden hands, set up for speed as its docs advise.
const { PostgresStore } = require("bgio-postgres");
const { INVALID_MOVE } = require("boardgame.io/core");
const { Server } = require("boardgame.io/server");

const deal = (dice, random) => dice.map((count) => (count ? random.D6(count).sort() : []));

function bid({ G, playerID, events }, quantity, face) {
  const last = G.bids.at(-1);
  const rises = !last || quantity > last.quantity || (quantity === last.quantity && face > last.face);
  if (!rises || face < 2 || face > 6 || quantity > G.dice[0] + G.dice[1]) return INVALID_MOVE;
  G.bids.push({ seat: Number(playerID), quantity, face });
  events.endTurn();
}

function dudo({ G, playerID, events, random }) {
  const last = G.bids.at(-1);
  if (!last) return INVALID_MOVE;
  const count = G.hands.flat().filter((die) => die === 1 || die === last.face).length;
  const loser = count >= last.quantity ? Number(playerID) : last.seat;
  G.dice[loser] -= 1;
  G.lastRound = { hands: G.hands, bids: G.bids, count, loser };
  G.hands = deal(G.dice, random);
  G.bids = [];
  events.endTurn({ next: String(loser) });
}

const perudo = {
  name: "perudo",
  disableUndo: true,
  setup: ({ random }) => ({ dice: [5, 5], hands: deal([5, 5], random), bids: [], lastRound: null }),
  moves: { bid: { move: bid, client: false }, dudo: { move: dudo, client: false } },
  playerView: ({ G, playerID }) => ({ ...G, hands: undefined, hand: G.hands[playerID] }),
  endIf: ({ G }) => (G.dice.includes(0) ? { winner: G.dice.findIndex(Boolean) } : undefined),
};

const db = new PostgresStore({
  host: process.env.PGHOST,
  database: "peer",
  username: "perudo",
  logging: false,
  pool: { min: 16, max: 16 },
});
const server = Server({ games: [perudo], db, origins: false });
const listen = server.app.listen.bind(server.app); // It has no setting for its address.
server.app.listen = (port, ready) => listen(port, "127.0.0.1", ready);
server.run(Number(process.env.PORT), () => console.log("ready"));
