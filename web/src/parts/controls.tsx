// Small controls that several views share.

import type { ComponentChildren, JSX } from "preact";
import { useEffect, useId, useState } from "preact/hooks";

const CONFIRMATION_MILLISECONDS = 2000;

interface ChoiceProps<T> {
  label: string;
  choices: [value: T, label: string][];
  value: T;
  onChange: (value: T) => void;
}

/** Radio buttons in a row. */
export function Choice<T>({ label, choices, value, onChange }: ChoiceProps<T>): JSX.Element {
  const name = useId();
  return (
    <div class="choice" role="radiogroup" aria-label={label}>
      {choices.map(([choice, words]) => (
        <label key={words}>
          <input
            type="radio"
            name={name}
            checked={choice === value}
            onChange={() => onChange(choice)}
          />
          <span>{words}</span>
        </label>
      ))}
    </div>
  );
}

interface SelectProps<T> extends Omit<ChoiceProps<T>, "label"> {
  "aria-label"?: string;
}

export function Select<T>({ choices, value, onChange, ...rest }: SelectProps<T>): JSX.Element {
  return (
    <select
      {...rest}
      value={choices.findIndex(([choice]) => choice === value)}
      onChange={(event) => onChange(choices[event.currentTarget.selectedIndex]![0])}
    >
      {choices.map(([, words], index) => (
        <option key={index} value={index}>
          {words}
        </option>
      ))}
    </select>
  );
}

interface FileButtonProps {
  multiple?: boolean;
  take: (files: File[]) => void;
  children: string;
}

export function FileButton({ multiple, take, children }: FileButtonProps): JSX.Element {
  return (
    <label class="file-button">
      {children}
      <input
        type="file"
        multiple={multiple}
        onChange={({ currentTarget }) => {
          if (currentTarget.files?.length) take([...currentTarget.files]);
          // So that the same file can be chosen again after it has changed.
          currentTarget.value = "";
        }}
      />
    </label>
  );
}

interface SwitchProps {
  isOn: boolean;
  onChange: (isOn: boolean) => void;
  children: ComponentChildren;
}

export function Switch({ isOn, onChange, children }: SwitchProps): JSX.Element {
  return (
    <label class="switch">
      <input
        type="checkbox"
        checked={isOn}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      {children}
    </label>
  );
}

interface CopyProps {
  /** Gives `undefined` if there turns out to be nothing to copy. */
  text: () => Promise<string | undefined> | string | undefined;
  disabled?: boolean;
  class?: string;
  children: ComponentChildren;
}

export function CopyButton({ text, children, ...rest }: CopyProps): JSX.Element {
  const [said, setSaid] = useState<string>();
  useEffect(() => {
    const timer = window.setTimeout(() => setSaid(undefined), CONFIRMATION_MILLISECONDS);
    return () => window.clearTimeout(timer);
  }, [said]);
  const copy = async (): Promise<void> => {
    const copied = await text();
    if (copied === undefined) return;
    try {
      await navigator.clipboard.writeText(copied);
      setSaid("Copied");
    } catch {
      // A page without HTTPS has no clipboard.
      window.prompt("The browser did not allow copying. Copy it from here:", copied);
    }
  };
  return (
    <button {...rest} aria-live="polite" onClick={() => void copy()}>
      {said ?? children}
    </button>
  );
}

/** A sentence of the library's, in which backticks mark code. */
export function Words({ text }: { text: string }): JSX.Element {
  return (
    <>
      {text
        .split("`")
        .map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part))}
    </>
  );
}

export function capitalized(text: string): string {
  return text.replace(/^“?./u, (start) => start.toUpperCase());
}
