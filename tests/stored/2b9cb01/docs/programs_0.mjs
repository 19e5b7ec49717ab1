import { createInterface } from "node:readline";

for await (const line of createInterface({ input: process.stdin })) {
  const { type, id, legal } = JSON.parse(line);
  if (type === "turn" || type === "offer") {
    console.log(JSON.stringify({ type: "play", id, cards: legal[0] }));
  }
}
