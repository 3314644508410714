import { expect, test } from "@playwright/test";
import { button, clipboard, editor, expectRow, results, settled } from "./page";

test("the address holds the program, the settings and the view", async ({ page, browser }) => {
  await page.goto("");
  await editor(page).fill('def n = 1\noutput "a & b, 100% 🎲": (n)d2');
  await page.getByLabel("n", { exact: true }).fill("2");
  await page.getByRole("radio", { name: "At least" }).check();
  await button(page, "Copy link").click();
  await expect.poll(async () => (await clipboard(page)) === page.url()).toBe(true);

  const friend = await (await browser.newContext()).newPage();
  await friend.goto(page.url());
  await expectRow(friend, "3", "75.00%", "3/4");
  await expect(results(friend)).toContainText("a & b, 100% 🎲 with n=2");
});

// These must open for good. Add to them; never change them.
test("links of version 1 open", async ({ page }) => {
  await page.goto(
    "#v=1&view=odds&set=n%3D1..2&show=at-most&budget=2&tail=0.001&allRows=1&byChance=1&length=5&program=%28n%29d2",
  );
  await expectRow(page, "2", "100.00%", "25.00%");
  await expect(page.getByText("Budget ×2, tail 1e-3")).toBeVisible();
  await page.goto(
    "#v=1&view=simulate&seed=5&rolls=2k&summary=1&byTotal=1&compare=1&countsOnly=1&length=2&program=d1",
  );
  await expect(results(page)).toContainText("20 and 2,000 rolls of d1 (seed 5)");
  await page.goto("#v=1&view=die&weights=1%2C3&length=0&program=");
  await expectRow(page, "2", "75.00%");
});

test("a broken link says what is wrong with it", async ({ page }) => {
  for (const [link, says] of [
    ["v=1&view=odds&length=7&program=2d6+%2B", "cut short"],
    ["v=1&view=odds&length=3&program=2d6%2", "cut short"],
    ["v=1&view=od", "cut short"],
    ["v=2&program=d6", "newer version"],
    ["hello", "not a link that Astragal made"],
    ["v=1&budget=lots&program=d6", "“lots” has no meaning"],
  ]) {
    await page.goto(`#${link}`);
    await expect(page.getByRole("alert")).toContainText(says!);
    await settled(page);
  }
});

test("text after a link's length is left out", async ({ page }) => {
  await page.goto("#v=1&view=odds&length=2&program=d20).");
  await expect(editor(page)).toHaveText("d2");
  await expect(page.getByRole("alert")).toContainText("“0).” came after the end");
  await expectRow(page, "2", "50.00%");
});
