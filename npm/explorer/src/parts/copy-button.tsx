import { useState } from "preact/hooks";

export function CopyButton({ label, text }: { label: string; text: () => string }) {
  const [outcome, setOutcome] = useState("");
  async function copy() {
    try {
      await navigator.clipboard.writeText(text());
      setOutcome("Copied");
    } catch {
      setOutcome("The browser refused; copy it by hand");
    }
  }
  return (
    <button type="button" onClick={copy} onBlur={() => setOutcome("")} aria-live="polite">
      {outcome || label}
    </button>
  );
}
