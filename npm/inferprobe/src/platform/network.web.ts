// Browsers and other web runtimes send with fetch.
export { fetchTransports as transports } from "../transport/fetch.js";
