// The language reference, from the manual. The editor stays in use while it is open.

import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import html from "../../../docs/language.md?html";

export function Reference({ close }: { close: () => void }): JSX.Element {
  const text = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    text.current?.focus();
    return () => opener?.focus();
  }, []);
  const closeOnEscape = (event: KeyboardEvent): void => {
    if (event.key === "Escape") close();
  };
  return (
    <aside class="reference" aria-label="Language reference" onKeyDown={closeOnEscape}>
      <button onClick={close}>Close</button>
      {/* The HTML is made from the manual when the page is built. */}
      <div class="manual" ref={text} tabIndex={0} dangerouslySetInnerHTML={{ __html: html }} />
    </aside>
  );
}
