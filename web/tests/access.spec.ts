// The page works at any width, in either theme, and by keyboard.

import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "@playwright/test";
import { button, editor, expectRow, settled } from "./page";
import { VIEWS } from "./views";

for (const [name, show] of Object.entries(VIEWS)) {
  test(`the view “${name}” fits and passes axe, narrow and wide, light and dark`, async ({
    page,
  }, info) => {
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    await show(page);
    for (const width of [1280, 360]) {
      for (const colorScheme of ["light", "dark"] as const) {
        await page.setViewportSize({ width, height: 800 });
        await page.emulateMedia({ colorScheme });
        await expect
          .poll(() => page.evaluate(() => document.documentElement.scrollWidth))
          .toBeLessThanOrEqual(width);
        if (process.env.SCREENSHOTS) {
          const path = `${info.project.outputDir}/${name}-${width}-${colorScheme}.png`;
          await page.screenshot({ path, fullPage: true });
        }
        // axe is slow, and each width and each theme is seen once this way.
        if ((width === 360) !== (colorScheme === "dark")) continue;
        const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
        const serious = violations.filter(
          ({ impact }) => impact === "serious" || impact === "critical",
        );
        expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0]?.html}`)).toEqual([]);
      }
    }
    expect(errors).toEqual([]);
  });
}

test("the keyboard alone can write, mend, read and roll a program", async ({ page }) => {
  const tabTo = async (target: ReturnType<typeof editor>, key = "Tab"): Promise<void> => {
    for (let presses = 0; presses < 40; presses++) {
      await page.keyboard.press(key);
      if (await target.evaluate((element) => element === document.activeElement)) return;
    }
    throw new Error("the keyboard does not reach it");
  };
  await page.goto("");
  await tabTo(editor(page));
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.type("d4r1");
  await settled(page, "failed");
  await tabTo(button(page, /until clear/));
  await page.keyboard.press("Enter");
  await tabTo(page.getByRole("radio", { name: "Exactly" }));
  await page.keyboard.press("ArrowRight");
  await expectRow(page, "3", "66.67%", "2/3");
  await tabTo(button(page, "Roll"), "Shift+Tab");
  await page.keyboard.press("Enter");
  await expect(page.locator(".totals dd")).toHaveText(/^[234]$/);
});
