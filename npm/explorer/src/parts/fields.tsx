// Controls with their labels, and with room beneath for what is wrong with them.
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

interface Labelled {
  label: string;
  problem?: string;
}

interface FrameProps extends Labelled {
  control: (attributes: {
    id: string;
    "aria-invalid": boolean;
    "aria-describedby": string;
  }) => ComponentChildren;
}

function Frame({ label, problem, control }: FrameProps) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {control({ id, "aria-invalid": Boolean(problem), "aria-describedby": `${id}-problem` })}
      <small id={`${id}-problem`} class="problem" aria-live="polite">
        {problem}
      </small>
    </div>
  );
}

interface TextProps extends Labelled {
  value: string | undefined;
  placeholder?: string;
  /** Makes it a text area. */
  rows?: number;
  onInput: (text: string) => void;
}

export function TextField({ label, problem, value = "", placeholder, rows, onInput }: TextProps) {
  const shared = {
    value,
    placeholder,
    autocomplete: "off",
    autocapitalize: "off" as const,
    spellcheck: false,
    onInput: (event: { currentTarget: { value: string } }) => onInput(event.currentTarget.value),
  };
  return (
    <Frame
      label={label}
      problem={problem}
      control={(attributes) =>
        rows ? <textarea {...shared} {...attributes} rows={rows} /> : <input {...shared} {...attributes} />
      }
    />
  );
}

/** Each choice's words, by its key. */
type Options<Key extends string> = Record<Key, string | { label: string }>;

const choices = (options: Options<string>) =>
  Object.entries(options).map(([key, words]) => (
    <option key={key} value={key}>
      {typeof words === "string" ? words : words.label}
    </option>
  ));

interface SelectProps<Key extends string> extends Labelled {
  value: Key;
  options: Options<Key>;
  onChange: (key: Key) => void;
}

export function Select<Key extends string>({ label, problem, value, options, onChange }: SelectProps<Key>) {
  return (
    <Frame
      label={label}
      problem={problem}
      control={(attributes) => (
        <select
          {...attributes}
          value={value}
          onChange={(event) => onChange(event.currentTarget.value as Key)}
        >
          {choices(options)}
        </select>
      )}
    />
  );
}

interface MenuProps<Key extends string> {
  label: string;
  options: Options<Key>;
  disabled?: boolean;
  onChoose: (key: Key) => void;
}

/** A list of actions, which shows its label again after each choice. */
export function Menu<Key extends string>({ label, options, disabled, onChoose }: MenuProps<Key>) {
  function choose(select: HTMLSelectElement) {
    const key = select.value as Key;
    select.value = "";
    onChoose(key);
  }
  return (
    <select
      class="menu"
      aria-label={label}
      disabled={disabled}
      onChange={(event) => choose(event.currentTarget)}
    >
      <option value="">{label}…</option>
      {choices(options)}
    </select>
  );
}
