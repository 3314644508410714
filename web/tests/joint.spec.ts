// Records and lists, as odds and as rolls.

import { expect, test } from "@playwright/test";
import { expectRow, open, results, settled, view } from "./page";

test("two fields make a heat map, with the first row on top and a tip for each cell", async ({
  page,
}) => {
  await open(page, 'let r = d4; (kind: if r == 4 { "crit" } else { "plain" }, roll: r)');
  const map = page.getByRole("img", { name: /^Heat map of .*: kind by roll/ });
  const cells = map.locator('[aria-label="rect"] rect');
  await expect(cells).toHaveCount(4);
  await expect(page.getByRole("group", { name: "Series to show" })).toBeHidden();
  const [first, last] = [await cells.first().boundingBox(), await cells.last().boundingBox()];
  expect(first!.y).toBeLessThan(last!.y);
  await cells.first().hover({ force: true });
  await expect(map.locator('[aria-label="tip"]')).toHaveText(/kind crit.*roll 4.*25\.00%/);
  await expectRow(page, "crit");
  await view(page, "Simulate");
  await expect(results(page)).toContainText("1,000 rolls");
  // The counts, and the exact odds.
  await expect(map).toHaveCount(2);
});

test("a large heat map fits a phone", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 640 });
  await open(page, "(a: d20, b: 10d10)");
  await expect(page.getByRole("img", { name: /^Heat map/ }).locator("svg")).toBeVisible();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test("a roll shows records and lists as they are written", async ({ page }) => {
  await open(page, "output [d1, d1 + 1]\noutput d{(hits: 1, edge: 0)}", [["view", "roll"]]);
  await settled(page);
  await expect(page.locator(".totals dd")).toHaveText(["[1, 2]", "(hits: 1, edge: 0)"]);
});
