// A second tab erases nothing.

import { expect, type Page, test } from "@playwright/test";
import { append, button, drafts, editor, open, settled, view } from "./page";

/** A deaf tab stands for one that the browser had frozen. */
async function secondTab(page: Page, { isDeaf = false } = {}): Promise<Page> {
  const other = await page.context().newPage();
  if (isDeaf) {
    await other.addInitScript(() =>
      addEventListener("storage", (event) => event.stopImmediatePropagation()),
    );
  }
  await other.goto("");
  return other;
}

async function roll(page: Page, times: number): Promise<void> {
  for (let left = times; left > 0; left--) {
    await button(page, "Roll the dice").click();
    await settled(page);
  }
}

test("an idle tab follows the text, in its own view", async ({ page }) => {
  await open(page, "d6", [["view", "roll"]]);
  await settled(page);
  await append(page, " + 1");
  await roll(page, 1);
  const other = await secondTab(page);
  await view(other, "Odds");
  await append(other, " + 7");
  await expect(editor(page)).toHaveText("d6 + 1 + 7");
  await settled(page);
  await expect(page.locator(".history li")).toHaveCount(2);
  await append(page, "0");
  await expect(drafts(other)).toHaveText([/d6 \+ 1 \+ 70/]);
});

test("a tab that has missed an edit keeps both versions", async ({ page }) => {
  await open(page, "d6");
  await append(page, " + 1");
  const other = await secondTab(page, { isDeaf: true });
  await append(page, " + 7");
  await append(other, " + 100");
  await expect(drafts(page)).toHaveText([/\+ 100/, /\+ 7/]);
});

for (const isDeaf of [false, true]) {
  const kind = isDeaf ? "a deaf tab" : "an idle tab";

  test(`${kind} spares the history of rolls`, async ({ page }) => {
    await open(page, "d1000");
    await append(page, " + 1");
    const other = await secondTab(page, { isDeaf });
    await view(page, "Roll");
    await roll(page, 3);
    await other.getByLabel("Summary").check();
    await page.reload();
    await view(page, "Roll");
    await expect(page.locator(".history li")).toHaveCount(3);
    await expect(drafts(page)).toHaveCount(1);
  });

  test(`${kind} spares the moves of a game`, async ({ page }) => {
    await open(page, "choose a in 1..3; choose b in 4..6; maximize a + b", [["view", "play"]]);
    await button(page, "3").click();
    const other = await secondTab(page, { isDeaf });
    await button(page, "6").click();
    await view(other, "Strategy", "Play");
    await expect(other.locator(".round")).toContainText("0 in 2 moves");
  });
}

test("the typed log is one for all tabs", async ({ page }) => {
  await open(page, "", [["view", "check"]]);
  const log = (tab: Page) => tab.getByLabel("Rolls", { exact: true });
  const other = await page.context().newPage();
  await open(other, "", [["view", "check"]]);
  await log(page).fill("1 2 3 4");
  await expect(log(other)).toHaveValue("1 2 3 4");
  await other.getByLabel("Die", { exact: true }).fill("d8");
  await page.reload();
  await expect(log(page)).toHaveValue("1 2 3 4");
});
