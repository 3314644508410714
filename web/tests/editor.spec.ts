import { expect, test } from "@playwright/test";
import { button, editor, expectRow, open, results, settled } from "./page";

test("it opens on an example with its chart, and every example works", async ({ page }) => {
  await page.goto("");
  await expectRow(page, "10", "16.67%", "8.33%");
  await expect(page.getByRole("img", { name: /^Chart of/ })).toBeVisible();

  const examples = page.getByRole("region", { name: "Examples" }).getByRole("button");
  const titles = await examples.allTextContents();
  expect(titles.slice(0, 3)).toEqual([
    "A loaded die",
    "The Delta game",
    "Dice Roll Stats Calculator",
  ]);
  expect(titles).toEqual(expect.arrayContaining(["Savage Worlds", "Risk"]));
  for (const example of await examples.all()) {
    await example.click();
    if ((await example.innerText()) === "Solitaire Yahtzee") {
      await expect(page.getByText("Solving this game takes")).toBeVisible();
      await page.getByLabel("boxes", { exact: true }).fill("pool(12..13)");
    }
    await settled(page);
  }
});

test("words are coloured and completed", async ({ page }) => {
  await open(page, "");
  await editor(page).pressSequentially("let hand = 2d6\nlarg");
  await expect(page.locator(".code-dice")).toHaveText("2d6");
  await page.getByRole("option", { name: /largest_set/ }).click();
  await page.keyboard.type("ha");
  await page.getByRole("option", { name: "hand" }).click();
  await page.keyboard.type(")");
  await expectRow(page, "2", "16.67%", "1/6");
});

test("an error is underlined where it is, after any letters", async ({ page }) => {
  await open(page, 'output "🎲 é": 2 × bonus');
  await expect(page.locator(".cm-lintRange-error")).toHaveText("bonus");
  await expect(page.locator(".problem")).toContainText("Unknown name bonus");
  await button(page, /set bonus to 3/).click();
  await expectRow(page, "6", "100.00%");
  await expect(page.getByLabel("bonus", { exact: true })).toHaveValue("3");
});

test("a tap applies a rewrite", async ({ page }) => {
  await open(page, "# 🎲\nd6r1");
  await button(page, /reroll once/).click();
  await expect(editor(page)).toContainText("d6ro1");
  await expectRow(page, "1", "2.78%", "1/36");
});

test("a def's control sets it and sweeps it", async ({ page }) => {
  await open(page, "def n = 3\ndef die = d6\n(n) of die", [["summary", "1"]]);
  await button(page, "Raise n").click();
  await expect(results(page)).toContainText("14.00");
  await page.getByLabel("n", { exact: true }).fill("1..2");
  await button(page, "Sweep die").click();
  await expectRow(page, "2", "5.00", "7.00", "9.00", "11.00", "13.00");

  await editor(page).fill("d2");
  await expect(results(page)).toContainText("1.50");
  await expect(page.getByRole("region", { name: "Settings" })).toBeHidden();
});

test("Enter starts a new line, and Tab completes", async ({ page }) => {
  await open(page, "");
  await editor(page).pressSequentially("let lo = d6\nlet a = lo");
  await editor(page).pressSequentially("\nlet hi = a; lar");
  await expect(page.getByRole("option", { name: /largest_set/ })).toBeVisible();
  // The editor ignores a key that comes right after its list.
  await page.waitForTimeout(200);
  await page.keyboard.press("Enter");
  await expect(page.locator(".cm-line")).toHaveText([/d6$/, /lo$/, /lar$/, ""]);
  await page.keyboard.type("lar");
  await expect(page.getByRole("option", { name: /largest_set/ })).toBeVisible();
  await page.waitForTimeout(200);
  await page.keyboard.press("Tab");
  await expect(page.locator(".cm-line").last()).toHaveText("largest_set(");
});
