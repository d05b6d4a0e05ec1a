// How each policy fares against one kind of outage.
import { type Endurance, endurance, InputError, type Recovery, type Reply, sweep } from "inferprobe";
import { useMemo } from "preact/hooks";
import { type OutageKey, REPLIES } from "../incident/catalogue.js";
import { checkReply } from "../incident/reply.js";
import { readDuration } from "../input.js";
import { type Axis, axisFor } from "./axis.js";
import type { Checked } from "./draft.js";

/** As many requests as can be simulated between two keystrokes. */
const MAX_REQUESTS = 20_000;

export interface Curve {
  policy: Checked;
  endurance: Endurance;
  /** One for each length on the axis, for as far as the simulation went. */
  points: Recovery[];
  /** The run against an outage of the typed length, if the simulation went that far. */
  chosen: Recovery | undefined;
}

export interface Comparison {
  curves: Curve[];
  axis: Axis;
  /** The typed length of the outage, unless it has a problem. */
  lengthMs?: number;
  lengthProblem?: string;
}

function useCurve(policy: Checked, outage: Reply, axis: Axis, lengthMs: number | undefined): Curve {
  const bounds = useMemo(() => endurance(policy.spec, outage, MAX_REQUESTS), [policy, outage]);
  function simulate(lengthsMs: number[]) {
    const withinReach = lengthsMs.filter((ms) => bounds.complete || ms <= bounds.outlastsMs);
    return sweep(policy.spec, outage, withinReach);
  }
  const points = useMemo(() => simulate(axis.lengthsMs), [bounds, axis]);
  const [chosen] = useMemo(() => simulate(lengthMs === undefined ? [] : [lengthMs]), [bounds, lengthMs]);
  return { policy, endurance: bounds, points, chosen };
}

export function useComparison([a, b]: [Checked, Checked], outage: OutageKey, length: string): Comparison {
  const { reply } = useMemo(() => checkReply(REPLIES[outage].reply), [outage]);
  const longestMs = Math.max(a.budget.deadlineMs, b.budget.deadlineMs);
  const axis = useMemo(() => axisFor(longestMs), [longestMs]);
  const typed = readDuration(length);
  const lengthMs = typed instanceof InputError ? undefined : typed;
  const lengthProblem = typed instanceof InputError ? typed.problem : undefined;
  const curves = [useCurve(a, reply, axis, lengthMs), useCurve(b, reply, axis, lengthMs)];
  return { curves, axis, lengthMs, lengthProblem };
}
