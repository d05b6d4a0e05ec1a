import { useId } from "preact/hooks";

interface Props<Key extends string> {
  label: string;
  value: Key;
  /** Each choice's words, by its key. */
  options: Record<Key, string | { label: string }>;
  onChange: (key: Key) => void;
}

export function Select<Key extends string>({ label, value, options, onChange }: Props<Key>) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} value={value} onChange={(event) => onChange(event.currentTarget.value as Key)}>
        {Object.entries<string | { label: string }>(options).map(([key, words]) => (
          <option key={key} value={key}>
            {typeof words === "string" ? words : words.label}
          </option>
        ))}
      </select>
    </div>
  );
}
