// Where we depart from the table of defects.test.mjs. None of them lets `--agent` pass a broken stream.

/** These break no client, and get a warning all the same. */
export const STRICTER = [
  // Every client reads on after `response.completed`; to us the call was never closed.
  "responses: last response.output_item.done of function_call after the next event",
];

/** Without `--agent` a stream is judged at its closing event, so what follows it is not seen. */
export const ONLY_AN_AGENT_SEES = [
  "chat: a ping last",
  "chat: empty data last",
  "responses: a ping last",
  "responses: empty data last",
  "messages: empty data last",
];
