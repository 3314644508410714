import { expect, type Page, test } from "@playwright/test";
import { astragal } from "./command-line";
import { button, download, open, results } from "./page";

async function addDie(page: Page, kind: string, name: string): Promise<void> {
  await button(page, "Add a die").click();
  await page.getByLabel("Kind").fill(kind);
  await page.getByLabel("Name").fill(name);
  await button(page, "Add it").click();
  await page.locator(".faces button").first().waitFor();
}

test.beforeEach(({ page }) =>
  open(page, "", [
    ["view", "check"],
    ["taps", "1"],
  ]),
);

test("each die keeps its own rolls, and can be renamed, deleted and brought back", async ({
  page,
}) => {
  for (const face of [3, 6, 1, 6]) await button(page, `Rolled ${face}`).click();
  await button(page, "Undo").click();
  await expect(results(page)).toContainText("3 rolls, tested as d6");
  await addDie(page, "d6", "blue");
  await button(page, "Rolled 2").click();
  await page.reload();
  await expect(results(page)).toContainText("blue: 1 roll, tested as d6");

  await page.getByLabel("Die to tap").selectOption("d6");
  await button(page, "Rename").click();
  await page.getByLabel("Name").fill("bone");
  await page.keyboard.press("Enter");
  await button(page, "Delete").click();
  await expect(results(page)).toContainText("blue: 1 roll");
  await button(page, "Undo the deletion").click();
  await expect(page.getByText("3 rolls, ending in 3 6 1")).toBeVisible();
  await expect(results(page)).toContainText("bone: 3 rolls");
});

test("keys enter rolls, which download in order as a log", async ({ page }) => {
  await addDie(page, "20", "=red");
  await page.keyboard.type("7201 253");
  await page.keyboard.press("Backspace");
  await page.keyboard.type("1");
  await expect(page.getByText("6 rolls, ending in 7 20 1 2 5 1")).toBeVisible();

  const log = String(await download(page, "Download the rolls"));
  expect(log).toBe(
    `die,result\n${[7, 20, 1, 2, 5, 1].map((it) => `'=red (d20),${it}\n`).join("")}`,
  );
  expect(astragal("debug", ["check", "-"], log)).toContain("6 rolls, tested as d20");
});

test("a space between typed rolls presses no button", async ({ page }) => {
  await button(page, "Rolled 1").click();
  await page.keyboard.type("2 3 4\n");
  await expect(page.getByText("4 rolls, ending in 1 2 3 4")).toBeVisible();
});

test("a d20's pad and Undo fit a phone, and never move", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 640 });
  await addDie(page, "d20", "");
  const boxes = (): Promise<({ y: number; height: number } | null)[]> =>
    Promise.all(["Undo", "Rolled 1", "Rolled 20"].map((name) => button(page, name).boundingBox()));
  const before = await boxes();
  for (const box of before) expect(box!.y + box!.height).toBeLessThan(640);
  for (let roll = 0; roll < 24; roll++) await button(page, `Rolled ${20 - (roll % 2)}`).click();
  await expect(results(page)).toContainText("24 rolls");
  expect(await boxes()).toEqual(before);
});

test("the view returns to the tally in progress", async ({ page }) => {
  await addDie(page, "d8", "");
  await button(page, "Rolled 8").click();
  await button(page, "Fate").click();
  await button(page, "Check a die").click();
  await expect(page.getByText("1 roll, ending in 8")).toBeVisible();
  await page.goto("");
  await button(page, "Check a die").click();
  await expect(page.getByText("1 roll, ending in 8")).toBeVisible();
});
