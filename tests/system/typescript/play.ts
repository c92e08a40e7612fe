// Two players play a game to its winner, with types generated from the schema and no rule of the game.
import createClient, { type Client } from "openapi-fetch";
import type { components, paths } from "./schema.js";

type Schemas = components["schemas"];

declare const process: { argv: string[] };
const baseUrl = process.argv[2];

function answer<Data>(result: { data?: Data; error?: Schemas["Problem"] }): Data {
  if (result.data === undefined) throw new Error(`${result.error?.code}: ${result.error?.detail}`);
  return result.data;
}

async function signUp(username: string): Promise<Client<paths>> {
  const body = { username, password: "five dice under a cup" };
  const { token } = answer(await createClient<paths>({ baseUrl }).POST("/api/v1/accounts", { body }));
  return createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${token}` } });
}

function choose(turn: number, legal: Schemas["Legal"]): Schemas["Move"] {
  if (legal.dudo) return { turn, type: "dudo" };
  const span = legal.bids[0];
  if (!span) throw new Error("The player to move has no legal move.");
  return { turn, type: "bid", quantity: span.min, face: span.face };
}

function describe(event: Schemas["Event"]): string | undefined {
  switch (event.type) {
    case "bid_made":
      return `seat ${event.seat} bids ${event.quantity}x${event.face}`;
    case "round_ended":
      return `seat ${event.caller} calls ${event.call}: ${event.count} in ${event.hands.flat().join(" ")}`;
    case "game_finished":
      return `seat ${event.winner} wins`;
    default:
      return undefined;
  }
}

const host = await signUp("typed-ann");
const guest = await signUp("typed-bo");
let game = answer(await host.POST("/api/v1/games", { body: { visibility: "public", rules: { dice: 2 } } }));
const path = { id: game.id };
game = answer(await guest.POST("/api/v1/games/{id}/join", { params: { path } }));
console.log(game.id);

let after = 0;
while (game.round) {
  const mover = game.round.to_move === game.host ? host : guest;
  const { turn, you } = answer(await mover.GET("/api/v1/games/{id}", { params: { path } }));
  if (!you) throw new Error("A player was shown the game as a spectator.");
  const body = choose(turn, you.legal);
  const moved = answer(await mover.POST("/api/v1/games/{id}/moves", { params: { path }, body }));
  if (!("game" in moved)) throw new Error("The move was queued, though that was not asked for.");
  game = moved.game;

  const events = answer(await mover.GET("/api/v1/games/{id}/events", { params: { path, query: { after } } }));
  for (const event of events.results) {
    const line = describe(event);
    if (line) console.log(line);
    after = event.seq;
  }
}
