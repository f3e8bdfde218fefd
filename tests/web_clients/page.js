// Plays a round at the hall in ?hall=, with fetch and WebSocket, and shows how it went as JSON.

import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import { ClimbingService, ClimbingVerb } from "./generated/teahouse/v1/climbing_pb.js";
import { LobbyService } from "./generated/teahouse/v1/lobby_pb.js";
import { WalletService } from "./generated/teahouse/v1/wallet_pb.js";
import { StreamStartSchema } from "./generated/teahouse/v1/web_pb.js";

const HALL = new URLSearchParams(location.search).get("hall");
const randomId = () => crypto.getRandomValues(new BigUint64Array(2)).join("-");
let token = "";

async function call(path, request) {
  const response = await fetch(`${HALL}/teahouse.v1.${path}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", Authorization: `Bearer ${token}` },
    body: JSON.stringify(request),
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.details[0].debug.reason);
  return answer;
}

/** Calls `onResponse` with each response, and a function that sends. It ends on a true answer. */
function stream(method, query, first, onResponse) {
  const path = `/${method.parent.typeName}/${method.name}${query}`;
  const socket = new WebSocket(HALL.replace("http", "ws") + path);
  const send = (fields, type = method.input) => socket.send(toBinary(type, create(type, fields)));
  socket.binaryType = "arraybuffer";
  socket.onopen = () => {
    send({ token }, StreamStartSchema);
    send(first);
  };
  return new Promise((resolve, reject) => {
    socket.onclose = () => reject(new Error("the socket closed with no status"));
    socket.onmessage = ({ data }) => {
      if (typeof data === "string") {
        const { error } = JSON.parse(data);
        return error ? reject(new Error(error.details[0].debug.reason)) : resolve();
      }
      const found = onResponse(fromBinary(method.output, new Uint8Array(data)), send);
      if (found) resolve(found);
    };
  }).finally(() => socket.close());
}

function firstOnOffer({ verbs, bids, hints: [hint] }) {
  const verb = verbs.find((offered) => offered !== ClimbingVerb.PASS) ?? verbs[0];
  if (verb === ClimbingVerb.PLAY) return { verb, cards: hint.cards };
  return { verb, bid: verb === ClimbingVerb.BID ? bids.at(-1) : 0 };
}

async function playAt(tableId) {
  const atTable = (name, value) => ({ case: "table", value: { action: { case: name, value } } });
  const played = { moves: 0, refusals: [] };
  let answered = null;
  const join = { action: atTable("join", { tableId }) };
  await stream(ClimbingService.method.play, `?table=${tableId}`, join, (response, send) => {
    if (response.heartbeat) send({ action: atTable("heartbeat", {}) });
    if (response.reply?.refusal) played.refusals.push(response.reply.refusal.message);
    if (!response.update || "gold" in played) return;
    const { table, prompt, choices } = response.update;
    const ask = (action) => send({ requestId: randomId(), promptId: prompt?.id, action });
    if (table.result) {
      const { gold, feeGold } = table.result.seats.find(({ seat }) => seat === table.seat);
      Object.assign(played, { gold: Number(gold - feeGold), void: table.result.void });
      ask(atTable("leave", {}));
    } else if ((prompt?.ready || choices) && prompt.id !== answered) {
      answered = prompt.id;
      const move = choices && firstOnOffer(choices);
      if (move) played.moves++;
      ask(move ? { case: "move", value: move } : atTable("ready", {}));
    }
  });
  return played;
}

async function visit() {
  const watchWallet = (until) => stream(WalletService.method.watchWallet, "", {}, until);
  const withNoToken = await Promise.all(
    [call("WalletService/GetWallet", {}), watchWallet(() => true)].map((each) =>
      each.catch((error) => error.message),
    ),
  );
  if (withNoToken[0] !== "TOKEN_MISSING") return { withNoToken };

  const guest = { deviceSecret: randomId(), client: { platform: "web" } };
  token = (await call("AccountService/SignInGuest", guest)).tokens.accessToken;
  await call("LobbyService/JoinQueue", { requestId: randomId(), roomId: "doudizhu-beginner" });
  const seat = await stream(LobbyService.method.waitForSeat, "", {}, ({ place }) =>
    place?.current.case === "seat" ? place.current.value : null,
  );
  const played = await playAt(seat.tableId);
  const wallet = await watchWallet(({ wallet }) => wallet && !wallet.heldGold && wallet);
  return { withNoToken, ...played, walletGold: Number(wallet.availableGold) };
}

const outcome = await visit().catch((error) => ({ failed: error.stack }));
document.querySelector("output").textContent = JSON.stringify(outcome);
