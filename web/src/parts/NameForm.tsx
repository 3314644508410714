// Asks for a new name.

import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  name: string;
  rename: (name: string) => void;
  close: () => void;
}

export function NameForm({ name, rename, close }: Props): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => field.current?.select(), []);
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    const typed = field.current?.value.trim();
    if (typed) rename(typed);
    close();
  };
  return (
    <form
      class="toolbar one-line"
      onSubmit={submit}
      onKeyDown={({ key }) => key === "Escape" && close()}
    >
      <input ref={field} aria-label="Name" defaultValue={name} maxLength={80} autocomplete="off" />
      <button>Save</button>
    </form>
  );
}
