import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { append, button, editor, expectRow, open, results, settled } from "./page";

/** It would take days. */
const ENDLESS: [string, string][] = [
  ["view", "simulate"],
  ["rolls", "1e15"],
  ["seed", "1"],
];

test.use({ reducedMotion: "reduce" });

test("long work shows progress, and stops", async ({ page }) => {
  await open(page, "2d6", ENDLESS);
  await expect(page.getByRole("progressbar")).toBeVisible();
  await button(page, "Stop").click();
  await settled(page, "stopped");
  await expect(results(page)).toBeFocused();
  await button(page, "Odds").click();
  await expectRow(page, "7", "16.67%");
});

test("an old result never passes for the new one, and typing goes on meanwhile", async ({
  page,
}) => {
  const rounds = "var hp = 300; var n = 0; while hp > 0 { hp -= d(s); n += 1 }; n";
  await open(page, rounds, [["set", "s=2"]]);
  await settled(page);
  await page.getByLabel("s", { exact: true }).fill("2..9000");
  await expect(page.getByRole("progressbar")).toBeVisible();
  await expect(page.locator(".shown")).toHaveCSS("opacity", "0.3");
  await expect(button(page, "CSV")).toBeDisabled();

  await append(page, " +");
  await expect(results(page)).toContainText("out of date");
  await editor(page).fill("d4 +");
  await editor(page).pressSequentially(" 10");
  await expectRow(page, "14", "25.00%");
  await expect(page.locator(".shown")).toHaveCSS("opacity", "1");
});

test("a refusal offers its ways out", async ({ page }) => {
  await open(page, "d1000000000000 > d1000000000000", [["rolls", "10"]]);
  await button(page, /simulate it/).click();
  await expect(results(page)).toContainText("10 rolls of");
  await expect(results(page)).toContainText("The exact odds are left out");
});

test("it recovers when the engine runs out of memory", async ({ page }) => {
  await open(page, "d500000000", [["budget", "1000"]]);
  await expect(page.locator(".problem")).toContainText("ran out of memory");
  await editor(page).fill("d4");
  await expectRow(page, "4", "25.00%");
});

test("it recovers when its workers die", async ({ page }) => {
  await open(page, "d4");
  await settled(page);
  for (const worker of page.workers()) {
    await Promise.all([
      worker.waitForEvent("close"),
      worker.evaluate(() => setTimeout(() => self.close())),
    ]);
  }
  await editor(page).fill("d5");
  await expect(page.locator(".output")).not.toHaveAttribute("data-phase", "working");
  await editor(page).fill("def n = 8; d(n)");
  await expectRow(page, "8", "12.50%");
  await expect(button(page, "Sweep n")).toBeVisible();
});

test("a download is not cancelled by the next click", async ({ page }) => {
  await open(page, "1500d6");
  await settled(page);
  const file = page.waitForEvent("download");
  // Both clicks come before the worker can answer.
  await page.evaluate(() => {
    const buttons = [...document.querySelectorAll("button")];
    for (const name of ["JSON", "Fate"]) buttons.find((it) => it.textContent === name)!.click();
  });
  await expect(editor(page)).toContainText("4dF");
  await settled(page);
  const written: unknown = JSON.parse(readFileSync(await (await file).path(), "utf8"));
  expect(written).toMatchObject({ results: [{ mean: 5250 }] });
});
