// Prints the page's size and speed. Run `web/build`, `cargo build --release` and `npm run bench`.

import { execFileSync } from "node:child_process";
import { type Page, test } from "@playwright/test";
import { astragal, readProjectFile } from "../tests/command-line";
import { editor, settled } from "../tests/page";

const TRIES = 15;
const EVERYDAY = [
  "4d6kh3",
  "output 2d6 + 3\noutput d12 + 3",
  "10d10!t8",
  "let r = d20\nif r == 20 { 4d6 } else if r + 5 >= 15 { 2d6 } else { 0 }",
  readProjectFile("games/delta.dice"),
];
const HEAVY = {
  "1000d6": "1000d6",
  "Risk at 300 a side": readProjectFile("games/risk.dice").replaceAll("= 10\n", "= 300\n"),
};

interface Times {
  /** From the edit to the frame that shows its result. */
  shown: number;
  /** From the request to the worker's reply. */
  engine: number;
}

function median(numbers: number[]): number {
  return numbers.toSorted((a, b) => a - b)[numbers.length >> 1]!;
}

function timeOf(work: () => unknown): number {
  const once = (): number => {
    const started = performance.now();
    work();
    return performance.now() - started;
  };
  return median(Array.from({ length: TRIES }, once));
}

/** Types the program several times, each with another comment, so that no result is reused. */
async function time(page: Page, program: string): Promise<Times> {
  const all: Times[] = [];
  for (let attempt = 0; attempt < TRIES; attempt++) {
    await editor(page).fill(`${program}\n# ${attempt}`);
    await settled(page);
    const watch = await page.evaluateHandle(watchNextEdit);
    await page.keyboard.press("x");
    all.push(await watch.evaluate(({ times }) => times));
  }
  return {
    shown: median(all.map((times) => times.shown)),
    engine: median(all.map((times) => times.engine)),
  };
}

function watchNextEdit(): { times: Promise<Times> } {
  let started = 0;
  addEventListener("keydown", (event) => (started = event.timeStamp), {
    once: true,
    capture: true,
  });
  const output = document.querySelector<HTMLElement>(".output")!;
  const times = new Promise<Times>((resolve) => {
    const observer = new MutationObserver(() => {
      if (output.dataset.phase !== "done") return;
      observer.disconnect();
      const engine = performance.getEntriesByName("odds").at(-1)!.duration;
      requestAnimationFrame(() =>
        setTimeout(() => resolve({ shown: performance.now() - started, engine })),
      );
    });
    observer.observe(output, { attributes: true });
  });
  return { times };
}

test("speed", async ({ page }) => {
  await page.goto("");
  for (const program of EVERYDAY) {
    const { shown } = await time(page, program);
    console.log(`${shown.toFixed(0).padStart(5)} ms from key to result: ${program.split("\n")[0]}`);
  }
  for (const [name, program] of Object.entries(HEAVY)) {
    // Node takes a while to start any process, which is no part of the native time.
    const native =
      timeOf(() => astragal("release", ["odds", "-"], program)) -
      timeOf(() => execFileSync("true"));
    const { engine, shown } = await time(page, program);
    const times = `native ${native.toFixed(0)} ms, engine ${engine.toFixed(0)} ms, shown ${shown.toFixed(0)} ms`;
    console.log(`${name}: ${(engine / native).toFixed(1)} times native (${times})`);
  }
});
