import type { State } from "../link/state.js";
import type { Change } from "../link/use-link.js";
import { ByLength } from "./by-length.js";
import { useComparison } from "./curve.js";
import type { Checked, Draft } from "./draft.js";
import { Editor } from "./editor.js";
import { Export } from "./export.js";
import { Summaries } from "./summaries.js";
import { WorstCase } from "./worst-case.js";

interface Props {
  state: State;
  policies: [Checked, Checked];
  onChange: Change<Partial<State>>;
}

export function DesignView({ state, policies, onChange }: Props) {
  const { editing, outage, outageLength } = state;
  const comparison = useComparison(policies, outage, outageLength);
  const edit: Change<Draft> = (draft, typedInto) =>
    onChange({ policies: state.policies.with(editing, draft) as State["policies"] }, typedInto);
  return (
    <div class="design">
      <Summaries curves={comparison.curves} outage={outage} onChange={(key) => onChange({ outage: key })} />
      <Editor
        policies={policies}
        editing={editing}
        draft={state.policies[editing]}
        onChoose={(chosen) => onChange({ editing: chosen })}
        onChange={edit}
      />
      <ByLength
        comparison={comparison}
        length={outageLength}
        onChange={(length) => onChange({ outageLength: length }, "outageLength")}
      />
      <WorstCase policies={policies} />
      <Export policy={policies[editing]} />
    </div>
  );
}
