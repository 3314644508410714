// What a user does on the page, in few words.

import { readFileSync } from "node:fs";
import { expect, type Locator, type Page } from "@playwright/test";

export const editor = (page: Page): Locator => page.getByRole("textbox", { name: "Program" });
export const results = (page: Page): Locator => page.getByRole("region", { name: "Results" });
export const button = (page: Page, name: string | RegExp): Locator =>
  page.getByRole("button", { name, exact: true });

/** Opens a link of version 1. */
export async function open(
  page: Page,
  program: string,
  more: [string, string][] = [],
): Promise<void> {
  await page.goto(
    `#${new URLSearchParams([["v", "1"], ...more, ["program", program]]).toString()}`,
  );
}

/** Goes to a view by its question and its name. */
export async function view(page: Page, ...names: string[]): Promise<void> {
  for (const name of names)
    await page.locator("header").getByRole("button", { name, exact: true }).click();
}

export const drafts = (page: Page): Locator =>
  page.getByRole("region", { name: "Your drafts" }).getByRole("listitem");

/** Types at the end of the program. */
export async function append(page: Page, text: string): Promise<void> {
  await editor(page).press("ControlOrMeta+End");
  await page.keyboard.type(text);
}

export async function settled(page: Page, phase = "done"): Promise<void> {
  await expect(page.locator(".output")).toHaveAttribute("data-phase", phase);
}

/** Waits for a row of a table that starts with these cells. */
export async function expectRow(page: Page, ...cells: string[]): Promise<void> {
  const read = (): Promise<string[][]> =>
    page
      .locator(".results tr")
      .evaluateAll(
        (rows, count) =>
          rows.map((row) => [...row.children].slice(0, count).map((cell) => cell.textContent)),
        cells.length,
      );
  await expect.poll(read).toContainEqual(cells);
}

/** Makes some legal move, by a button or by picking dice. */
export async function makeMove(page: Page): Promise<void> {
  await settled(page);
  const pieces = await page.locator(".source button").all();
  const move = page.locator(".options button").last();
  // A Gray code goes through every subset, with one tap for each.
  for (let step = 1; await move.isDisabled(); step++) {
    await pieces[Math.log2(step & -step)]!.dispatchEvent("click");
  }
  await move.click();
  await settled(page);
}

export async function download(page: Page, format: string): Promise<Buffer> {
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, format).click()]);
  return readFileSync(await file.path());
}

export function clipboard(page: Page): Promise<string> {
  return page.evaluate(() => navigator.clipboard.readText());
}
