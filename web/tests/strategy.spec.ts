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

test("a position that no game has says why, and the whole game is a tap away", async ({ page }) => {
  await open(page, REROLL, [
    ["view", "strategy"],
    ["at", "r=9"],
  ]);
  await expect(results(page)).toContainText("No choice is made with r = 9");
  await page.getByLabel("Whole game").check();
  await expectRow(page, "4 to 6", "keep");
});

test("the fields start at the opening, and dice are tapped or typed", async ({ page }) => {
  await open(page, readProjectFile("games/threes.dice"), [["view", "strategy"]]);
  const position = page.getByRole("group", { name: "Position" });
  const dice = position.getByLabel("throw", { exact: true });
  await expect(dice).toHaveValue(/^\[(\d, ){4}\d\]$/);
  await expect(position).toContainText("Not applied");
  await button(page, "Clear throw").click();
  for (const face of "23356") await position.getByRole("button", { name: face }).click();
  await expect(dice).toHaveValue("[2, 3, 3, 5, 6]");
  await settled(page);
  const best = results(page).getByRole("row").filter({ hasText: "best" }).last();
  await expect(best).toContainText("[3, 3]");
  await dice.fill("33356");
  await expect(best).toContainText("[3, 3, 3]");
});

test("typing a position keeps the solved game", async ({ page }) => {
  await open(page, readProjectFile("games/pig-for-two.dice"), [
    ["view", "strategy"],
    ["set", "goal=60"],
  ]);
  await settled(page);
  let newWorkers = 0;
  page.on("worker", () => newWorkers++);
  for (const name of ["mine", "theirs", "turn"]) {
    const field = page.getByRole("group", { name: "Position" }).getByLabel(name, { exact: true });
    await field.clear();
    await field.pressSequentially("25", { delay: 40 });
  }
  await expectRow(page, "hold");
  await settled(page);
  expect(newWorkers).toBe(0);
});

test("simple rules are found, and one's own is graded and kept", async ({ page }) => {
  await open(page, REROLL, [["view", "strategy"]]);
  await page.getByLabel("Simple rules").selectOption("at most 2");
  await expect(page).toHaveURL(/simple=2/);
  await button(page, "My own rule").click();
  const rule = page.getByLabel("Rule for move");
  await expect(rule).toHaveAttribute("placeholder", /^if /);
  await rule.fill("nonsense");
  await rule.press("Enter");
  await expect(page.locator(".refusal")).toContainText("nonsense");
  await expect(rule).toHaveAttribute("aria-invalid", "true");
  await rule.fill('if r >= 2 { "keep" } else { "reroll" }');
  await rule.press("Enter");
  await expect(results(page)).toContainText("3.9167");
  await expect(page).toHaveURL(/rule=move%3Dif/);
  await page.reload();
  await expect(results(page)).toContainText("3.9167");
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
  await expect(results(page)).toContainText("Player 2 chose");
  await button(page, "Take back").click();
  await button(page, "3").click();
  await expect(results(page)).toContainText("Mistakes: 0 in 1 move");
  await button(page, "New game").click();
  await expect(button(page, "Take back")).toBeDisabled();
  await button(page, "Undo new game").click();
  await expect(results(page)).toContainText("Mistakes: 0 in 1 move");
});
