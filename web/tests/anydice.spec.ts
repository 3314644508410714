import { expect, test } from "@playwright/test";
import { button, editor, expectRow, open, results } from "./page";

const PROGRAM = String.raw`\ two tries \ output [highest 1 of 2d6] named "best"`;

test("pasting an AnyDice program switches the language, and the link keeps it", async ({
  page,
}) => {
  await open(page, "", [["view", "roll"]]);
  await editor(page).fill(PROGRAM);
  await expectRow(page, "6", "30.56%", "11/36");
  await expect(page.getByRole("radio", { name: "AnyDice" })).toBeChecked();
  await expect(page.getByText("Switched to the language")).toBeVisible();
  await expect(page.locator(".code-comment")).toContainText("two tries");

  await expect(page).toHaveURL(/anyDice=1/);
  await page.reload();
  await expectRow(page, "6", "30.56%", "11/36");

  await editor(page).fill("2d6kl1 + 10");
  await expectRow(page, "11", "30.56%", "11/36");
  await expect(page.getByRole("radio", { name: "Astragal" })).toBeChecked();
});

test("typing one only offers the switch", async ({ page }) => {
  await open(page, "");
  await editor(page).pressSequentially("output 1@2d2");
  await button(page, /If this is an AnyDice program/).click();
  await expectRow(page, "2", "75.00%", "3/4");
});

test("a program with a meaning in each language gets a question, and no answer", async ({
  page,
}) => {
  await open(page, "");
  await editor(page).fill("output 1d(d2 + 1)");
  await expect(page.locator(".problem")).toContainText("Astragal's language, or AnyDice's?");
  await button(page, /If you wrote it for Astragal/).click();
  await expectRow(page, "3", "16.67%", "1/6");
  await expect(page).toHaveURL(/notAnyDice=1/);
  await page.reload();
  await expectRow(page, "3", "16.67%", "1/6");

  await editor(page).fill("output 1d(d2 + 2)");
  await button(page, /If this is an AnyDice program/).click();
  await expectRow(page, "3", "50.00%", "1/2");
});

test("a cut explosion has its note, and a roll points to the odds", async ({ page }) => {
  await open(page, "output [explode d2]", [
    ["anyDice", "1"],
    ["view", "roll"],
  ]);
  await button(page, /ask for its odds/).click();
  await expectRow(page, "6", "12.50%", "1/8");
  await expect(results(page)).toContainText("explode depth");
});

test("endless recursion is an error, and no crash", async ({ page }) => {
  const endless = "function: f N:n { result: [f d1] } output [f d1]";
  await open(page, `set "maximum function depth" to 10^9 ${endless}`, [["anyDice", "1"]]);
  await expect(page.locator(".problem")).toContainText("goes too deep");
});
