// Where we depart from the table of defects.test.mjs. None of them lets `--agent` pass a broken stream.

/** These break no client, and get a warning all the same. */
export const STRICTER = [
  // Python's `openai` fails on this in 3.77, and no longer in 3.80.
  /^chat.*: call's later pieces have a null id and type$/,
  // Every client reads on after `response.completed`; to us the call was never closed.
  /^responses: last response.output_item.done of function_call after the next event$/,
  // The clients happen to take a part that is a list.
  /^responses.*: mistyped part /,
];

/** Without `--agent` these pass, at most with a warning. */
export const ONLY_AN_AGENT_FAILS = [
  // A stream is judged at its closing event, so what follows it is not seen.
  /^(chat|responses): a ping last$/,
  /^(chat|responses|messages): empty data last$/,
  // `response_labels` never counts towards all three.
  /^responses: blank response in response.created$/,
];
