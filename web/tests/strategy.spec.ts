import { expect, test } from "@playwright/test";
import { astragal, readProjectFile } from "./command-line";
import { button, download, expectRow, open, results, settled } from "./page";

const REROLL =
  'var r = d6\nchoose move in {"keep", "reroll"}\nif move == "reroll" { r = d6 }\nmaximize r';

test("the best play has a value, a map and a table, and a position stays in the link", async ({
  page,
}) => {
  await open(page, REROLL, [["view", "strategy"]]);
  await expect(results(page)).toContainText("4.2500 (17/4)");
  await expect(page.getByRole("img", { name: "Map of the best option by r" })).toBeVisible();
  await expectRow(page, "1 to 3", "reroll");

  await page.getByRole("group", { name: "Position" }).getByLabel("r", { exact: true }).fill("2");
  await expectRow(page, "keep", "2.0000", "1.5000");
  await expect(page).toHaveURL(/at=r%3D2/);
  await page.reload();
  await expectRow(page, "reroll", "3.5000", "best");
});

test("a position that no game has leaves the table", async ({ page }) => {
  await open(page, REROLL, [
    ["view", "strategy"],
    ["at", "r=9"],
  ]);
  await expect(results(page)).toContainText("No choice is made with r = 9");
  await expectRow(page, "4 to 6", "keep");
});

test("the strategy is that of the command line", async ({ page }) => {
  const threes = readProjectFile("games/threes.dice");
  await open(page, threes, [["view", "strategy"]]);
  await settled(page);
  const wanted = astragal("debug", ["strategy", "-", "--format", "json"], threes);
  expect(String(await download(page, "JSON"))).toBe(wanted);
});

test("moves are graded, can be taken back, and start afresh in a new game", async ({ page }) => {
  const game = "choose a in 1..3; choose b in 1..3 where b != a as 2; maximize a - b";
  await open(page, game, [["view", "play"]]);
  await button(page, "1").click();
  await expect(results(page)).toContainText("A better move was 3. The mistake cost 3.0000.");
  await expect(results(page)).toContainText("player 2's b: 3");
  await button(page, "Take back").click();
  await button(page, "3").click();
  await expect(results(page)).toContainText("Mistakes: 0 in 1 move");
  await button(page, "New game").click();
  await expect(button(page, "Take back")).toBeDisabled();
});
