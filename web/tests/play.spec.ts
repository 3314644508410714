import { expect, test } from "@playwright/test";
import { readProjectFile } from "./command-line";
import { button, makeMove, open, settled } from "./page";

test.use({ viewport: { width: 390, height: 844 } });

const GAMES: Record<string, [string, string][]> = {
  threes: [],
  "shut-the-box": [],
  farkle: [],
  "zombie-dice": [],
  "pig-for-two": [["set", "goal=20"]],
  "yahtzee-solitaire": [["set", "boxes=pool(11..13)"]],
};

for (const [game, settings] of Object.entries(GAMES)) {
  test(`${game} is played to its end, with its buttons in one place`, async ({ page }) => {
    const program = readProjectFile(`games/${game}.dice`);
    await open(page, program, [["view", "play"], ["seed", "3"], ...settings]);
    await settled(page);
    const options = page.locator(".options");
    const tops = new Set<number>();
    while (await options.isVisible()) {
      tops.add(await options.evaluate((it) => it.getBoundingClientRect().top + scrollY));
      await makeMove(page);
    }
    expect(tops.size).toBe(1);
    await expect(page.locator(".board h2")).toHaveText(/won|lost|finished/);
    await expect(page.locator(".grade")).toContainText("You chose");
  });
}

test("only a legal pick can be confirmed, and the button has its label", async ({ page }) => {
  const game = `pool up = pool(1..4)
show "Up": up as tiles
choose "Which?": down in subsets(up) where down == 4 called (tiles: size(down))
maximize size(down)`;
  await open(page, game, [["view", "play"]]);
  await expect(button(page, "Tap the tiles to pick them")).toBeDisabled();
  await button(page, "3").click();
  await expect(button(page, "Tap more tiles, or others")).toBeDisabled();
  await button(page, "1").click();
  await button(page, "Confirm 1, 3 (2 tiles)").click();
  await expect(page.locator(".grade")).toContainText("That is the best move");
});

test("a game's chip opens the game itself", async ({ page }) => {
  await page.goto("");
  await button(page, "Threes").click();
  await expect(page.locator(".source button")).toHaveCount(5);
});
