// Variants of any API's stream, in how its events are framed and in what comes between them.
import { insert } from "./edits.mjs";

export const between = {
  "a ping first": insert(0, { type: "ping" }),
  "a ping": insert(1, { type: "ping" }),
  "a ping last": (events) => [...events, { type: "ping" }],
  "a ping with no name": insert(1, 'data: {"type":"ping"}'),
  "a ping with empty data": insert(1, "event: ping\ndata: {}"),
  "a ping with no data": insert(1, "event: ping"),
  "a ping that is no JSON": insert(1, "event: ping\ndata: ping"),
  "an event of a new type": insert(1, { type: "novelty" }),
  "an event of a new type first": insert(0, { type: "novelty" }),
  "empty data last": (events) => [...events, "data: "],
  "a comment last": (events) => [...events, ": done"],
  "a comment first": insert(0, ": keep-alive"),
  "a comment": insert(1, ": keep-alive"),
  "a retry field": insert(0, "retry: 3000"),
  "empty data": insert(1, "data: "),
  "data that is no JSON": insert(1, "data: keep-alive"),
  "data that is null": insert(1, "data: null"),
  "a line that is no field": insert(1, "keep-alive"),
};

const onText = (text) => ({ text });
const eachData = (change) => onText((text) => text.replace(/^data: (\{.*)$/gm, (_, json) => change(json)));

/** `text` changes the body, and `type` replaces the content type. */
export const framing = {
  "no event names": onText((text) => text.replace(/^event: .*\n/gm, "")),
  "every event is named message": onText((text) =>
    text.replace(/^(event: .*\n)?data:/gm, "event: message\ndata:"),
  ),
  "every event is named chunk": onText((text) =>
    text.replace(/^(event: .*\n)?data:/gm, "event: chunk\ndata:"),
  ),
  "names after data": onText((text) => text.replace(/^(event: .*\n)(data: .*\n)/gm, "$2$1")),
  "event ids": eachData((json) => `id: 1\ndata: ${json}`),
  "CRLF line ends": onText((text) => text.replaceAll("\n", "\r\n")),
  "CR line ends": onText((text) => text.replaceAll("\n", "\r")),
  "no space after the colon": onText((text) => text.replace(/^(data|event): /gm, "$1:")),
  "data on several lines": eachData((json) =>
    JSON.stringify(JSON.parse(json), null, 1).replace(/^/gm, "data: "),
  ),
  "data: twice": eachData((json) => `data: data: ${json}`),
  "no blank lines": onText((text) => text.replaceAll("\n\n", "\n")),
  "no blank line at the end": onText((text) => text.slice(0, -1)),
  "no line end at the end": onText((text) => text.trimEnd()),
  "neither [DONE] nor a blank line at the end": onText((text) => text.replace("\ndata: [DONE]\n\n", "")),
  "more blank lines": onText((text) => `\n${text.replaceAll("\n\n", "\n\n\n\n")}`),
  "a byte order mark": onText((text) => `\ufeff${text}`),
  "JSON lines": onText((text) => text.replace(/^event: .*\n|^data: |^\n/gm, "")),
  "sent as JSON": { type: "application/json" },
  "sent as plain text": { type: "text/plain" },
  "sent with a charset": { type: "text/event-stream; charset=utf-8" },
  "not streamed": { type: "application/json", whole: true },
};
