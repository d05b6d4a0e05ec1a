// A run over many targets, made by the simulator, for those who have no report at hand.
import { simulate } from "inferprobe";
import { REPLIES, type ReplyKey } from "../incident/catalogue.js";
import { checkReply } from "../incident/reply.js";

const TARGETS: Record<string, ReplyKey[]> = {
  "chat-eu": [],
  "chat-us": ["gateway"],
  coder: ["loading", "loading", "loading"],
  reasoner: ["reasoning"],
  hosted: ["noCredit"],
  backup: ["limited"],
  local: [],
};

export function exampleReports(): string {
  const lines = Object.entries(TARGETS).map(([name, keys], index) => {
    const failures = keys.map((key) => checkReply(REPLIES[key].reply).reply);
    const steps = [...failures, { takesMs: 400 + 70 * index }];
    return JSON.stringify({ ...simulate("smoke", { steps }), name });
  });
  return lines.join("\n");
}
