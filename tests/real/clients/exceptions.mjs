// Where we depart from the table of defects.test.mjs. None of them lets `--agent` pass a broken stream.

/** These break no client, and get a warning all the same. */
export const STRICTER = [
  // Every client reads on after `response.completed`; to us the call was never closed.
  /^responses: last response.output_item.done of function_call after the next event$/,
  // The clients happen to take an index that is text, a part that is a list, or a call's id that is a number.
  /^responses.*: mistyped (output_index|content_index|summary_index|part|response.output.\d.call_id) /,
  // A blank value points away from the item, in an event that no client depends on.
  /^responses.*: blank item_id in response.(function_call_arguments.delta|reasoning_summary_part.added)$/,
  /^responses with reasoning: blank output_index in response.content_part.done$/,
];

/** Without `--agent` these pass, at most with a warning. */
export const ONLY_AN_AGENT_FAILS = [
  // A stream is judged at its closing event, so what follows it is not seen.
  /^(chat|responses): a ping last$/,
  /^(chat|responses|messages): empty data last$/,
  // `response_labels` never counts towards all three.
  /^responses: blank response in response.created$/,
];
