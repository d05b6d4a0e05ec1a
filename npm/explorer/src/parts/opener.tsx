// The ways in for people's own text: a chosen file, a drop and a paste.
import { useEffect, useRef } from "preact/hooks";

export interface Receiver {
  maxMiB: number;
  /** `source` is a file's name, or words for text that came with none. */
  onText: (text: string, source: string) => void;
  onProblem: (problem: string) => void;
}

function receive(content: File | string, { maxMiB, onText, onProblem }: Receiver) {
  const isText = typeof content === "string";
  const source = isText ? "The pasted text" : content.name;
  if ((isText ? content.length : content.size) > maxMiB * 2 ** 20) {
    return onProblem(`${source} is larger than ${maxMiB} MiB.`);
  }
  if (isText) return onText(content, source);

  // Unlike File.text, this reader honours the byte order mark that PowerShell writes.
  const reader = new FileReader();
  reader.onload = () => onText(String(reader.result), source);
  reader.onerror = () => onProblem(`${source} could not be read.`);
  reader.readAsText(content);
}

const isTypedInto = (target: EventTarget | null) =>
  target instanceof Element && target.matches("textarea, input:not([type])");

/** Takes what is dropped or pasted anywhere on the page, but for text that is meant for a field. */
export function useDropAndPaste(receiver: Receiver) {
  const latest = useRef(receiver);
  latest.current = receiver;

  useEffect(() => {
    function take(event: Event, data: DataTransfer | null) {
      const text = isTypedInto(event.target) ? undefined : data?.getData("text/plain");
      const content = data?.files[0] ?? text;
      if (!content) return;
      event.preventDefault();
      receive(content, latest.current);
    }
    const listening = new AbortController();
    const { signal } = listening;
    addEventListener("dragover", (event) => event.preventDefault(), { signal });
    addEventListener("drop", (event) => take(event, event.dataTransfer), { signal });
    addEventListener("paste", (event) => take(event, event.clipboardData), { signal });
    return () => listening.abort();
  }, []);
}

export function FileButton({ label, receiver }: { label: string; receiver: Receiver }) {
  function choose(input: HTMLInputElement) {
    const file = input.files?.[0];
    if (file) receive(file, receiver);
    // Otherwise choosing the same file again would be no change, and it would not be read.
    input.value = "";
  }
  return (
    <label class="button file">
      {label}
      <input type="file" onChange={(event) => choose(event.currentTarget)} />
    </label>
  );
}
