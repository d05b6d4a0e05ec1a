import { useState } from "preact/hooks";
import { CopyButton } from "../parts/copy-button.js";
import { Select } from "../parts/fields.js";
import { PolicyName } from "../parts/labels.js";
import type { Checked } from "./draft.js";
import { FORMS } from "./forms.js";

export function Export({ policy }: { policy: Checked }) {
  const [form, setForm] = useState<keyof typeof FORMS>("toml");
  const { file, write } = FORMS[form];
  const text = write(policy.spec);
  return (
    <section id="export" aria-labelledby="export-title">
      <div class="heading">
        <h2 id="export-title">
          Use <PolicyName policy={policy} />
        </h2>
        <Select label="Export as" value={form} options={FORMS} onChange={setForm} />
      </div>
      {policy.leftOut.length > 0 ? (
        <p class="hint">To export this policy, first mend: {policy.leftOut.join(", ")}.</p>
      ) : (
        <div class="export">
          <pre>{text}</pre>
          <div class="row">
            <CopyButton label="Copy" text={() => text} />
            {file && (
              <a class="button" download={file} href={`data:text/plain,${encodeURIComponent(text)}`}>
                Download {file}
              </a>
            )}
          </div>
        </div>
      )}
    </section>
  );
}
