// What a report tells besides its verdict and its attempts.
import { explain, type Model, type StepResult, type StoredReport } from "inferprobe";
import type { ComponentChildren } from "preact";
import { count, number, time } from "../format.js";

import { Paged } from "../parts/paged.js";
import { Meaning, Prose } from "../parts/prose.js";

/** A row of a list of facts, unless there is nothing to tell. */
export function Fact({ label, children }: { label: string; children: ComponentChildren }) {
  if (!children) return null;
  return (
    <>
      <dt>{label}</dt>
      <dd>{children}</dd>
    </>
  );
}

const code = (text: string | undefined) => text && <code>{text}</code>;

function Steps({ steps }: { steps: StepResult[] }) {
  return (
    <ol class="steps">
      {steps.map(({ step, passed, durationMs, firstTokenMs }, index) => (
        <li key={index}>
          <span class={passed ? "badge good" : "badge bad"}>{passed ? "passed" : "failed"}</span>{" "}
          <code>{step}</code> in {time(durationMs)}
          {firstTokenMs !== undefined && `, first token in ${time(firstTokenMs)}`}
        </li>
      ))}
    </ol>
  );
}

function Models({ models }: { models: Model[] }) {
  if (models.length === 0) return <>none</>;
  return (
    <Paged items={models} pageSize={20} noun="models">
      {(shown) => (
        <ul class="models">
          {shown.map(({ id, contextTokens }, index) => (
            <li key={index}>
              <code>{id}</code>{" "}
              {contextTokens !== undefined && <span class="hint">{number(contextTokens)} tokens</span>}
            </li>
          ))}
        </ul>
      )}
    </Paged>
  );
}

function keyOf({ keySource, keyVariable = "a variable" }: StoredReport): string | undefined {
  const words = {
    none: "None was sent.",
    withheld: `None was sent, since ${keyVariable} is for another host.`,
    variable: `From ${keyVariable}.`,
    file: "From a file.",
    option: "From the apiKey option.",
    headers: "None, but for any in the caller's own headers or URL.",
  };
  return keySource && words[keySource];
}

export function Facts({ report }: { report: StoredReport }) {
  const { reason, warnings, steps, contextTokens, models, features = {} } = report;
  const featuresThatAre = (isTaken: boolean) =>
    Object.entries(features).flatMap(([name, value]) => (value === isTaken ? name : []));
  return (
    <dl class="facts">
      <Fact label="Cause">{report.cause && <Prose text={explain(report.cause).meaning} />}</Fact>
      <Fact label="Reason">{reason && <Meaning name={reason} />}</Fact>
      <Fact label="What to change">{report.fix === "wait" ? "Nothing; it may pass." : code(report.fix)}</Fact>
      <Fact label="Warnings">
        {warnings.length > 0 && warnings.map((name) => <Meaning key={name} name={name} />)}
      </Fact>
      <Fact label="Steps">{steps?.length && <Steps steps={steps} />}</Fact>
      <Fact label="Key">{keyOf(report)}</Fact>
      <Fact label="Proxy">{report.proxyVariable && `From ${report.proxyVariable}.`}</Fact>
      <Fact label="API">{code(report.api)}</Fact>
      <Fact label="Base URL">{code(report.baseUrl)}</Fact>
      <Fact label="Key header">{code(report.auth)}</Fact>
      <Fact label="Model">{code(report.model)}</Fact>
      <Fact label="Context window">{contextTokens && count(contextTokens, "token")}</Fact>
      <Fact label="Extras it takes">{code(featuresThatAre(true).join(", "))}</Fact>
      <Fact label="Extras it refuses">{code(featuresThatAre(false).join(", "))}</Fact>
      <Fact label="Nearest models">{code(report.suggestions?.join(", "))}</Fact>
      <Fact label="Models">{models && <Models models={models} />}</Fact>
    </dl>
  );
}
