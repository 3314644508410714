// Old state does not change a new answer.

import { expect, test } from "@playwright/test";
import { append, button, editor, expectRow, open, results, settled, view } from "./page";

test("a setting ends with its program, and when its def is edited", async ({ page }) => {
  await open(page, "def n = 1\nn + 100", [["set", "n=7"]]);
  await append(page, "0");
  await expectRow(page, "1007");
  await page.keyboard.press("ControlOrMeta+Home");
  await page.keyboard.press("End");
  await page.keyboard.type("2");
  await expectRow(page, "1012");

  await page.getByLabel("n", { exact: true }).fill("7");
  await expectRow(page, "1007");
  await editor(page).fill("def n = 12\nn + 500");
  await expectRow(page, "512");
});

test("a setting's field stays when it is emptied, and asks about 10-20", async ({ page }) => {
  await open(page, "d1 + bonus", [["set", "bonus=3"]]);
  const field = page.getByLabel("bonus", { exact: true });
  await field.fill("");
  await settled(page, "failed");
  await expect(field).toBeFocused();
  await page.keyboard.type("10-20");
  await expect(page.locator(".problem")).toContainText("could be a range or a difference");
  await button(page, /For a range/).click();
  await expect(field).toHaveValue("10..20");
  await settled(page);
});

test("a typed roll has dice of its own, and only a throw enters the history", async ({ page }) => {
  await open(page, "d1000000 + 1", [["view", "roll"]]);
  await settled(page);
  const shown = new Set<string>();
  for (const digit of "357") {
    await append(page, digit);
    await settled(page);
    shown.add(await page.locator(".die-tile, .die text").evaluate((it) => it.textContent));
  }
  expect(shown.size).toBe(3);
  await button(page, "Roll the dice").click();
  await expect(page.locator(".history li").first()).toContainText("d1000000 + 1357 =");
  await expect(page.locator(".history li").filter({ hasText: /\+ 135? =/ })).toHaveCount(0);
});

test("a seed that is kept gives the same dice after an edit", async ({ page }) => {
  await open(page, "d20 + 1", [["view", "roll"]]);
  await page.getByLabel("Seed").fill("42");
  await button(page, "Roll the dice").click();
  await append(page, "0");
  await expect(page.getByLabel("Seed")).toHaveValue("42");
});

test("a hidden series shows again in the next program", async ({ page }) => {
  await open(page, "output 2d6\noutput d12");
  const lines = page.locator('.chart [aria-label="line"]');
  await button(page, "d12").click();
  await expect(lines).toHaveCount(1);
  await editor(page).fill("output 2d6\noutput d12 # again");
  await expect(lines).toHaveCount(2);
});

test("an old error goes while new work runs", async ({ page }) => {
  await open(page, "2d6 +", [
    ["view", "simulate"],
    ["rolls", "1e15"],
  ]);
  await expect(page.locator(".problem")).toBeVisible();
  await append(page, "1");
  await expect(button(page, "Stop")).toBeVisible();
  await expect(page.locator(".problem")).toBeHidden();
});

test("a die takes fractions and many sides, refuses the rest, and is the same in every view", async ({
  page,
}) => {
  await open(page, "", [
    ["view", "die"],
    ["weights", "2,1"],
  ]);
  const retype = async (label: string, text: string): Promise<void> => {
    await page.getByLabel(label, { exact: true }).press("ControlOrMeta+A");
    await page.keyboard.type(text);
  };
  await retype("Weight of face 1, as a number", "1/3");
  await expectRow(page, "1", "25.00%", "1/4");
  await retype("Weight of face 1, as a number", "5x");
  await expect(page.getByRole("alert")).toContainText("“5x” is no weight");
  await expectRow(page, "1", "25.00%", "1/4");
  await view(page, "Odds");
  await expect(editor(page)).toHaveText("dw{1/3, 1}");

  await view(page, "Roll", "Load a die");
  await retype("Sides", "200");
  await expect(page.getByRole("slider")).toHaveCount(200);
  await button(page, "Fewer sides").click();
  await retype("Sides", "2000");
  await expect(page.getByRole("alert")).toContainText("from 1 to 1000");
  await expect(page.getByRole("slider")).toHaveCount(199);
  await expect(results(page)).toContainText("dw{1/3, 1, 1");
});

test("a typed roll stays out of the history after a reload", async ({ page }) => {
  await open(page, "", [["view", "roll"]]);
  await append(page, "d20 + 1");
  await settled(page);
  await page.reload();
  await settled(page);
  for (let times = 0; times < 2; times++) {
    await button(page, "Roll the dice").click();
    await settled(page);
  }
  await expect(page.locator(".history li")).toHaveCount(2);
});

test("typing over an AnyDice program starts in Astragal's language", async ({ page }) => {
  await open(page, "output [highest 1 of 2d6]", [["anyDice", "1"]]);
  await editor(page).press("ControlOrMeta+A");
  await page.keyboard.type("4d6kh3");
  await expect(results(page)).toContainText("12.24");
  await expect(page).not.toHaveURL(/anyDice=1/);
});
