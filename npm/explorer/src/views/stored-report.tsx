import { InputError, parseReport, type Report } from "inferprobe";
import { useState } from "preact/hooks";
import { orRefusal } from "../format.js";
import { Run } from "../parts/run.js";
import { Select } from "../parts/select.js";

const MAX_FILE_BYTES = 8 << 20;

/** One report in any layout or, from `--targets`, one to a line. */
function readReports(text: string): Report[] | InputError {
  const whole = orRefusal(() => [parseReport(text)]);
  const lines = text.split("\n").filter((line) => line.trim());
  const isJsonLines = whole instanceof InputError && lines.length > 1 && lines[0]?.trimEnd().endsWith("}");
  return isJsonLines ? orRefusal(() => lines.map((line) => parseReport(line))) : whole;
}

export function StoredReport() {
  const [reports, setReports] = useState<Report[] | Error>([]);
  const [chosen, setChosen] = useState("0");

  function open(file: File | undefined) {
    setChosen("0");
    if (!file) return setReports([]);
    if (file.size > MAX_FILE_BYTES) return setReports(new Error("the file is larger than 8 MiB"));
    // Unlike File.text, this reader honours the byte order mark that PowerShell writes.
    const reader = new FileReader();
    reader.onload = () => setReports(readReports(String(reader.result)));
    reader.onerror = () => setReports(new Error("the file could not be read"));
    reader.readAsText(file);
  }

  const list = reports instanceof Error ? [] : reports;
  const names = Object.fromEntries(
    list.map(({ name, verdict }, index) => [index, `${name ?? index + 1}: ${verdict}`]),
  );
  const report = list[Number(chosen)];
  return (
    <section id="report" aria-labelledby="report-title">
      <h2 id="report-title">Open a report</h2>
      <div class="row top">
        <div class="field">
          <label for="report-file">The output of inferprobe check --format json</label>
          <input id="report-file" type="file" onChange={(event) => open(event.currentTarget.files?.[0])} />
        </div>
        {list.length > 1 && <Select label="Target" value={chosen} options={names} onChange={setChosen} />}
      </div>
      {reports instanceof Error && (
        <p class="notice" role="alert">
          This is no report: {reports.message}.
        </p>
      )}
      {report && <Run report={report} />}
    </section>
  );
}
