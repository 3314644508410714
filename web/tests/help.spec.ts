import { expect, test } from "@playwright/test";
import { button, drafts, editor, expectRow, results, settled } from "./page";

test.beforeEach(async ({ page }) => {
  await page.goto("");
  await button(page, "Help").click();
});

test("the help stands beside the editor and the results, and has a list of contents", async ({
  page,
}) => {
  const help = page.getByRole("complementary", { name: "Help" });
  const { x, width } = (await help.boundingBox())!;
  for (const part of [editor(page), results(page)]) {
    expect((await part.boundingBox())!.x).toBeGreaterThan(x + width);
  }
  await page.getByRole("navigation", { name: "Contents" }).getByText("AnyDice").click();
  await expect(help.getByRole("heading", { name: "AnyDice" })).toBeInViewport();
  await page.keyboard.press("Escape");
  await expect(button(page, "Help")).toBeFocused();
});

test("a search finds what the manual says", async ({ page }) => {
  await page.getByLabel("Search the help").fill("longest STRAIGHT");
  await expect(page.locator(".guide dt")).toHaveText(["longest_run(p)"]);
  await page.getByLabel("Search the help").fill("zebra");
  await expect(page.getByText("Nothing here has those words")).toBeVisible();
});

test("every example runs on a tap", async ({ page }) => {
  for (const example of await page.locator(".example").all()) {
    await example.click();
    await expect(editor(page)).toContainText((await example.innerText()).slice(0, 6));
    await settled(page);
  }
  await page.locator(".example", { hasText: "highest 3 of 4d6" }).click();
  await expectRow(page, "18", "1.62%", "7/432");
  await expect(drafts(page)).toHaveCount(0);
});

test("the licences of the bundled packages and crates are linked", async ({ page }) => {
  await page.getByRole("link", { name: "Licences" }).click();
  for (const notice of [
    /^preact \d/m,
    /^@codemirror\/view \d/m,
    /^workbox-core \d/m,
    /^calamine \d/m,
    /Apache License/,
  ]) {
    expect(await page.locator("body").innerText()).toMatch(notice);
  }
});
