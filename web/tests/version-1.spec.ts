// `version-1.json` is what the page of commit 3eb2a68 wrote. It must open for good; never change it.

import { expect, type Page, test } from "@playwright/test";
import { readProjectFile } from "./command-line";
import { append, button, drafts, editor, expectRow, results, view } from "./page";

const { links, storage } = JSON.parse(readProjectFile("web/tests/version-1.json")) as {
  links: Record<"odds" | "anyDice" | "roll" | "die" | "exampleDie", string>;
  storage: Record<string, string>;
};

async function visitWith(page: Page, stored: Record<string, string>): Promise<void> {
  await page.goto("licences.txt");
  await page.evaluate((items) => void Object.assign(localStorage, items), stored);
  await page.goto("");
}

test("its drafts open in their order, with their settings, seed and die", async ({ page }) => {
  await visitWith(page, storage);
  await expect(editor(page)).toHaveText("d20 + 7");
  await page.reload();
  await expect(drafts(page)).toHaveText([/d20 \+ 7/, /dw\{1, 2, 7\}/, /4d6ro1/, /old/, /Épée 🎲/]);
  await button(page, "Épée 🎲").click();
  await expectRow(page, "11", "6.25%", "1/16");
  await button(page, /^.? old/).click();
  await expectRow(page, "6", "30.56%", "11/36");
  await button(page, "4d6ro1!kh3").click();
  await expect(page.locator(".totals dd")).toHaveText("17");
  await view(page, "Load a die");
  await expectRow(page, "3", "70.00%");
});

test("settings that had leaked to a program are dropped", async ({ page }) => {
  await visitWith(page, storage);
  await expect(page).toHaveURL(/program=d20/);
  expect(page.url()).not.toContain("set=");
  await button(page, "Épée 🎲").click();
  await expect(page).toHaveURL(/set=n%3D3/);
});

test("a draft that is deleted or changed stays so", async ({ page }) => {
  await visitWith(page, storage);
  await append(page, "0");
  await button(page, "Delete Épée 🎲").click();
  await page.goto("");
  await expect(editor(page)).toHaveText("d20 + 70");
  await expect(drafts(page)).toHaveCount(4);
});

test("its tallies and its log open", async ({ page }) => {
  await visitWith(page, storage);
  await view(page, "Check a die");
  await expect(page.getByText("2 rolls, ending in 20 17")).toBeVisible();
  await page.getByLabel("Die to tap").selectOption("dF");
  await expect(results(page)).toContainText("2 rolls, tested as dF");
  await page.getByLabel("Die to tap").selectOption("d6");
  await expect(page.getByText("3 rolls, ending in 3 6 1")).toBeVisible();
  await view(page, "From a log");
  await expect(page.getByLabel("Rolls", { exact: true })).toHaveValue("red,blue\n1,6\n4,2\n5,3\n");
});

test("nothing old is removed while the browser refuses the new", async ({ page }) => {
  await page.goto("licences.txt");
  await page.evaluate((items) => void Object.assign(localStorage, items), storage);
  await page.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new Error("full");
    };
  });
  await page.goto("");
  await expect(drafts(page)).toHaveCount(5);
  expect(await page.evaluate(() => ({ ...localStorage }))).toEqual(storage);
});

test("its links open", async ({ page }) => {
  await page.goto(links.odds);
  await expectRow(page, "11", "6.25%", "1/16");
  await page.goto(links.anyDice);
  await expectRow(page, "6", "30.56%", "11/36");
  await page.goto(links.roll);
  await expect(page.locator(".totals dd")).toHaveText("17");
  await page.goto(links.die);
  await expectRow(page, "3", "70.00%");
  await view(page, "Odds");
  await expect(editor(page)).toHaveText("d20 + 7");
  await page.goto(links.exampleDie);
  await view(page, "Odds");
  await expectRow(page, "1", "25.00%");
});

test("saved data that is damaged does not stop the page", async ({ page }) => {
  await visitWith(page, {
    "astragal.v1.drafts": '[null, {"id":"1","link":"v=1&budget=x&program=3d4"}]',
    "astragal.v1.tallies": "{",
    "astragal.v2.draft.2": "[]",
  });
  await expect(results(page)).toContainText("7.50");
});
