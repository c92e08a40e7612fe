// Each of these must be a type error. If the generated types were loose, this file would not compile.
import type { components } from "./schema.js";

type Schemas = components["schemas"];

// @ts-expect-error A bid has a face.
export const faceless: Schemas["Move"] = { turn: 0, type: "bid", quantity: 1 };
// @ts-expect-error A call carries the turn.
export const blind: Schemas["Move"] = { type: "dudo" };
// @ts-expect-error Only some events have a winner.
export const winner = (event: Schemas["Event"]) => event.winner;
// @ts-expect-error A spectator has no `you`.
export const hand = (game: Schemas["Game"]) => game.you.hand;
