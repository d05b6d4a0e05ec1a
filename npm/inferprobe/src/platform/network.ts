// Node: WASM sends on Node's own sockets.
export { socketTransports as transports } from "../transport/sockets.js";
