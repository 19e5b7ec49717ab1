// A bot in JavaScript, which keeps its sets whole. It needs Node 18, and nothing else:
//   president arena "cmd:node examples/program_bot.mjs" lowest

import { createInterface } from "node:readline";

function choose({ legal, hand }) {
  const copies = (card) => hand.filter((held) => held[0] === card[0]).length;
  return legal.find((cards) => cards.length && copies(cards[0]) <= cards.length) ?? legal[0];
}

for await (const line of createInterface({ input: process.stdin })) {
  const message = JSON.parse(line);
  const answer = (cards) => console.log(JSON.stringify({ type: "play", id: message.id, cards }));
  if (message.type === "turn") answer(choose(message));
  if (message.type === "offer") answer(message.legal[0]); // or [], to decline
}
