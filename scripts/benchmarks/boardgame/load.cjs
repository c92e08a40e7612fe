// node load.cjs GAMES AT_ONCE BIDS_IN_A_ROUND: plays games out, and prints the time of each move.
// Both players of a game share one raw socket, which saves the server a broadcast and skips the client's reducer.
const { io } = require("socket.io-client");

const [games, atOnce, bidsInARound] = process.argv.slice(2).map(Number);
const url = `http://127.0.0.1:${process.env.PORT}`;
const times = [];

async function post(path, body) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  return (await fetch(`${url}/games/perudo/${path}`, options)).json();
}

const next = (socket, name) => new Promise((resolve) => socket.once(name, (_, message) => resolve(message)));

async function open() {
  const { matchID } = await post("create", { numPlayers: 2 });
  const credentials = [];
  for (const playerID of ["0", "1"]) {
    credentials.push((await post(`${matchID}/join`, { playerID, playerName: playerID })).playerCredentials);
  }
  const socket = io(`${url}/perudo`, { transports: ["websocket"], forceNew: true });
  socket.emit("sync", matchID, "0", credentials[0]);
  return { matchID, credentials, socket, state: (await next(socket, "sync")).state };
}

async function play({ matchID, credentials, socket, state }) {
  while (!state.ctx.gameover) {
    const [playerID, bids] = [state.ctx.currentPlayer, state.G.bids.length];
    const move = bids < bidsInARound ? { type: "bid", args: [1, bids + 2] } : { type: "dudo", args: [] };
    const action = { type: "MAKE_MOVE", payload: { ...move, playerID, credentials: credentials[playerID] } };
    const [began, number] = [performance.now(), state._stateID];
    socket.emit("update", action, number, matchID, playerID);
    state = await next(socket, "update");
    if (state._stateID !== number + 1) throw new Error("A move was refused.");
    times.push((performance.now() - began) / 1000);
  }
}

async function main() {
  const matches = [];
  while (matches.length < games) matches.push(await open());
  const [waiting, began] = [matches.values(), performance.now()];
  await Promise.all(Array.from({ length: atOnce }, async () => { for (const match of waiting) await play(match); }));
  console.log(JSON.stringify({ seconds: (performance.now() - began) / 1000, times }));
  for (const { socket } of matches) socket.close();
}

main();
