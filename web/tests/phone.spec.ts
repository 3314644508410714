// On a phone, the answer comes first.

import { expect, type Page, test } from "@playwright/test";
import { readProjectFile } from "./command-line";
import { button, editor, open, results, settled, view } from "./page";
import { VIEWS } from "./views";

const SCREEN = { width: 360, height: 640 };
/** So much of the answer must show: a headline, and the start of what follows. */
const LEAST_SHOWN = 150;

test.use({ viewport: SCREEN, reducedMotion: "reduce" });

async function expectAnswerOnScreen(page: Page, what: string): Promise<void> {
  expect(await page.evaluate(() => scrollY), what).toBe(0);
  const { y } = (await page.locator(".output").boundingBox())!;
  expect(y, what).toBeLessThan(SCREEN.height - LEAST_SHOWN);
}

test("every example has its answer in the first screen", async ({ page }) => {
  await page.goto("");
  for (const example of await page
    .getByRole("region", { name: "Examples" })
    .getByRole("button")
    .all()) {
    await example.click();
    await page.locator(".shown > *, .working button").first().waitFor({ state: "attached" });
    await expectAnswerOnScreen(page, await example.innerText());
  }
});

test("so has a link to a long program in any view, and long work has its Stop", async ({
  page,
}) => {
  for (const name of ["odds", "roll", "simulate", "strategy", "play"]) {
    await open(page, readProjectFile("games/yahtzee-solitaire.dice"), [["view", name]]);
    await expect(button(page, "Stop")).toBeInViewport({ ratio: 1 });
    await expectAnswerOnScreen(page, name);
  }
});

test("the program is folded until it is tapped", async ({ page }) => {
  await open(page, readProjectFile("games/risk.dice"), [["set", "attackers=4"]]);
  const card = page.getByRole("region", { name: "Editor" });
  await expect(card).toContainText("attackers = 4");
  expect((await card.boundingBox())!.height).toBeLessThan(100);
  await editor(page).click({ position: { x: 50, y: 15 } });
  await expect(page.getByLabel("attackers", { exact: true })).toHaveValue("4");
  await button(page, /Fold the program/).click();
  expect((await card.boundingBox())!.height).toBeLessThan(100);
});

test("the four questions fit one row", async ({ page }) => {
  await page.goto("");
  const tabs = page.getByRole("navigation", { name: "Questions" }).getByRole("button");
  const tops = await tabs.evaluateAll((all) => all.map((it) => it.getBoundingClientRect().top));
  expect(tops).toEqual(Array(4).fill(tops[0]));
});

test("Best play and Play open on the games to pick from", async ({ page }) => {
  await page.goto("");
  for (const name of ["Strategy", "Play"]) {
    await view(page, "Best play", name);
    await expect(button(page, "Open Shut the Box")).toBeInViewport();
    await expect(page.locator(".problem")).toBeHidden();
  }
  const games = page.locator(".game-picker b");
  await expect(games.last()).toHaveText("Solitaire Yahtzee");
  await expect(games.first()).not.toHaveText("Pig for two");
  await button(page, "Open Shut the Box").click();
  await settled(page);
  await expect(results(page)).toContainText("Take back");
});

for (const name of ["first", "simulate", "die", "taps", "question", "drafts", "help"]) {
  test(`with text twice as large, no word of a button breaks in “${name}”`, async ({ page }) => {
    await VIEWS[name]!(page);
    await page.addStyleTag({ content: "html { font-size: 200% }" });
    for (const fold of await page.locator(".is-folded .fold").all()) await fold.click();
    await expect
      .poll(() => page.evaluate(() => document.documentElement.scrollWidth))
      .toBe(SCREEN.width);
    expect(await page.evaluate(brokenWords)).toEqual([]);
  });
}

function brokenWords(): string[] {
  const broken: string[] = [];
  for (const control of document.querySelectorAll("button, .choice span, .file-button")) {
    for (const node of control.childNodes) {
      if (!(node instanceof Text)) continue;
      for (const word of node.data.matchAll(/\w+/g)) {
        const range = new Range();
        range.setStart(node, word.index);
        range.setEnd(node, word.index + word[0].length);
        const lines = new Set([...range.getClientRects()].map(({ top }) => top));
        if (lines.size > 1) broken.push(word[0]);
      }
    }
  }
  return broken;
}

test("a message takes one row, and the way back ends by itself or with its work", async ({
  page,
}) => {
  await page.clock.install();
  await open(page, "");
  await editor(page).fill(`# ${"A long title ".repeat(5)}\nd6`);
  await editor(page).fill("d8");
  const toast = page.locator(".toasts p");
  expect((await toast.boundingBox())!.height).toBeLessThan(50);
  await button(page, "Fate").click();
  await expect(toast).toBeHidden({ timeout: 1000 });
  await open(page, "d12");
  await expect(toast).toBeVisible();
  await page.clock.fastForward(11_000);
  await expect(toast).toBeHidden({ timeout: 1000 });
});

test("the box of long work covers no control, and names no budget", async ({ page }) => {
  await open(page, readProjectFile("games/yahtzee-solitaire.dice"));
  await expect(page.getByRole("progressbar")).toBeVisible();
  const box = (await page.locator(".working").boundingBox())!;
  const room = (await page.locator(".output").boundingBox())!;
  expect(box.y).toBeGreaterThanOrEqual(room.y);
  expect(box.y + box.height).toBeLessThanOrEqual(room.y + room.height);
  await expect(page.locator(".working")).not.toContainText("budget");
});

test("the first example shows a roll while it is folded", async ({ page }) => {
  await page.goto("");
  await expect(editor(page).getByText("2d6")).toBeInViewport({ ratio: 1 });
});
