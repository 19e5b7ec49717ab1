// A whole client for Node 20, with nothing to install: node examples/client.mjs [HOST [PORT]]
// It starts the match if it owns the table, and always plays the first legal move.

import tls from "node:tls";
import { decode, encode } from "./msgpack.mjs";

const [host = "localhost", port = "7531"] = process.argv.slice(2);
if (!(port > 0 && port < 65536)) fail("Usage: node client.mjs [HOST [PORT]]");
// No authority signs a host's certificate, so its key is taken on trust.
const socket = tls.connect({ host, port: Number(port), rejectUnauthorized: false });
socket.setNoDelay().setTimeout(15_000);
let unread = Buffer.alloc(0);
let finished = false;

function fail(reason) {
  console.error(reason);
  process.exit(1);
}

function send(message) {
  const body = encode(message);
  const header = Buffer.alloc(4);
  header.writeUInt32BE(body.length);
  socket.write(Buffer.concat([header, body]));
}

function handle(message) {
  switch (message.type) {
    case "welcome":
      return send({ type: "join" });
    case "ping":
      return send({ type: "pong" });
    case "state":
      if (message.owner !== message.seat) return;
      if (["waiting", "over"].includes(message.phase)) send({ type: "start" });
      return;
    case "turn":
      return send({ type: "play", id: message.id, cards: message.legal[0] });
    case "error":
      if (["stale_turn", "wrong_phase"].includes(message.code)) return;
      return fail(`Refused: ${JSON.stringify(message.message)}`);
    case "match_over":
      console.log(`Final scores: [${message.scores.map(Number).join(", ")}]`);
      finished = true;
      send({ type: "leave" });
      socket.end();
  }
}

socket.on("data", (data) => {
  // TCP keeps no boundaries: a chunk may hold part of a frame, or several.
  unread = Buffer.concat([unread, data]);
  while (!finished && unread.length >= 4) {
    const end = 4 + unread.readUInt32BE(0);
    if (unread.length < end) break;
    handle(decode(unread.subarray(4, end)));
    unread = unread.subarray(end);
  }
});
socket.on("timeout", () => fail("The server does not answer."));
socket.on("error", (error) => finished || fail(`No game at ${host} port ${port} (${error.code}).`));
socket.on("close", () => finished || fail("The server closed the connection."));

const password = process.env.PRESIDENT_PASSWORD ?? null;
send({ type: "hello", versions: [1], name: "JavaScript", password, bot: true });
