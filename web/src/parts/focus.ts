// A button may vanish or be disabled by being pressed. The keyboard then stays in its part of the page.

const MILLISECONDS_TO_SETTLE = 200;

export function keepFocusNearby(): void {
  document.addEventListener(
    "click",
    ({ target }) => {
      const button = (target as Element).closest("button");
      const section = button?.closest("section");
      if (!button || document.activeElement !== button) return;
      window.setTimeout(() => {
        const isGone = !button.isConnected || button.disabled;
        const hasMovedOn =
          document.activeElement !== document.body && document.activeElement !== button;
        const nearby = section?.isConnected ? section : document.querySelector("main");
        if (!isGone || hasMovedOn || !nearby) return;
        nearby.tabIndex = -1;
        nearby.focus({ preventScroll: true });
      }, MILLISECONDS_TO_SETTLE);
    },
    { capture: true },
  );
}
