import { expect, test } from "@playwright/test";
import { button, editor, expectRow, open, results, settled } from "./page";

test("dice are drawn with their marks in words, and rolls are remembered", async ({ page }) => {
  await open(page, "d{1, 1, 2}rr1 + 3d1kh2 + 9d2!o", [
    ["view", "roll"],
    ["seed", "1"],
  ]);
  await expect(page.getByRole("img", { name: "1, dropped" })).toContainText("dropped");
  await expect(page.getByRole("img", { name: "2, exploded" }).first()).toContainText("exploded");

  await editor(page).fill("150d6ro1");
  await expect(page.getByRole("img", { name: "1, rerolled" }).first()).toContainText("rerolled");
  await button(page, "Roll the dice").click();
  await settled(page);
  const first = await page.locator(".steps").innerHTML();
  await button(page, "Roll the dice").click();
  await expect(page.locator(".history li")).toHaveCount(2);
  await page.locator(".history button").nth(1).click();
  await expect.poll(() => page.locator(".steps").innerHTML()).toBe(first);
});

test("a game is shown turn by turn", async ({ page }) => {
  await page.goto("");
  await button(page, "The Delta game").click();
  await button(page, "Roll").click();
  await page.getByLabel("a", { exact: true }).fill("dw{0, 1}");
  await page.getByLabel("b", { exact: true }).fill("dw{0, 0, 1}");
  const deltas = [2, -1, 1, -2, 0].map((delta) => new RegExp(`delta = ${delta},`));
  await expect(page.getByRole("list", { name: "Turns" }).getByRole("listitem")).toHaveText(deltas);
});

test("the calculator reports on a number of rolls, from a seed that can be set", async ({
  page,
}) => {
  await page.goto("");
  await button(page, "Dice Roll Stats Calculator").click();
  await expect(page.getByLabel("Seed")).toHaveValue(/^\d+$/);
  await page.getByLabel("How many times?").fill("10");
  await page.getByLabel("Seed").fill("42");
  await button(page, "Roll the dice").click();
  await expect(results(page)).toContainText("10 rolls of 2d6 (seed 42)");
  // As in the README.
  await expectRow(page, "6", "3", "30%", "13.89%");
  await expectRow(page, "12", "0", "0%", "2.78%");

  await page.getByLabel("How many times?").fill("ten");
  await button(page, "Roll the dice").click();
  await expect(results(page)).toContainText("not a count");
  await expect(page.getByLabel("How many times?")).toHaveAttribute("aria-invalid", "true");
});

test("the bars settle through ever longer runs", async ({ page }) => {
  await open(page, "2d6", [
    ["view", "odds"],
    ["rolls", "1e4"],
    ["seed", "1"],
  ]);
  await settled(page);
  const seen = await page.evaluateHandle(() => {
    const titles = new Set<string | undefined>();
    const note = (): unknown =>
      titles.add(document.querySelector(".shown h2")?.textContent.split(" ")[0]);
    new MutationObserver(note).observe(document.body, {
      subtree: true,
      characterData: true,
      childList: true,
    });
    return titles;
  });
  await button(page, "Simulate").click();
  await expect(results(page)).toContainText("10,000 rolls of 2d6");
  expect(await seen.evaluate((titles) => [...titles])).toEqual(
    expect.arrayContaining(["10", "160", "2,560"]),
  );

  await page.getByLabel("Add shorter runs").check();
  await expectRow(page, "value", "1 roll", "100 rolls", "10,000 rolls", "exact");
});

test("a die is loaded by dragging, rolled, and put into the Delta game", async ({ page }) => {
  await page.goto("");
  await button(page, "A loaded die").click();
  await expectRow(page, "5", "18.75%", "3/16", "[9/16, 3/4)");

  await page.getByLabel("Sides", { exact: true }).fill("2");
  await page.getByLabel("Sides", { exact: true }).fill("6");
  await expectRow(page, "5", "18.75%");
  await page.getByLabel("Sides", { exact: true }).fill("2");
  const slider = page.getByRole("slider", { name: "Weight of face 1" });
  const box = (await slider.boundingBox())!;
  await slider.hover();
  await page.mouse.down();
  await page.mouse.move(box.x + box.width / 2, box.y + box.height + 20, { steps: 4 });
  await page.mouse.up();
  await expectRow(page, "2", "100.00%", "1", "[0, 1)");

  await button(page, "Roll it").click();
  await expect(results(page)).toContainText("which face 2 owns");
  await button(page, "Put it in the Delta game").click();
  await expect(page.getByLabel("a", { exact: true })).toHaveValue("dw{0, 2}");
  await expect(page.getByRole("list", { name: "Turns" })).toContainText("delta = 2, rolls = 1");
});

test("a die with no weight at all is refused", async ({ page }) => {
  await open(page, "", [
    ["view", "die"],
    ["weights", "0,0"],
  ]);
  await expect(results(page)).toContainText(/weight/i);
  await settled(page, "failed");
});
