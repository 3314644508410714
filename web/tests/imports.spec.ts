// A program imports drafts by their names, and a link carries copies of them.

import { expect, type Page, test } from "@playwright/test";
import { append, button, clipboard, drafts, editor, expectRow, open, settled, view } from "./page";

const MAIN = 'import "rules/lib.dice"\nhit';
const COPY: [string, string][] = [["import", "lib/def hit = 7"]];

/** Each text starts another draft, which goes by its first line. */
async function write(page: Page, ...programs: string[]): Promise<void> {
  await page.goto("");
  for (const program of programs) {
    await button(page, "New").click();
    await editor(page).fill(program);
  }
}

const imports = (page: Page) => page.getByRole("group", { name: "Imports" });

test("a program follows the drafts that it imports, directly or not", async ({ page }) => {
  await write(page, "def bonus = 3");
  await button(page, "Rename def bonus = 3").click();
  await page.getByLabel("Name", { exact: true }).fill("base");
  await page.keyboard.press("Enter");
  await write(page, '# lib.dice\nimport "base"\ndef hit = bonus + 1', MAIN);
  await expectRow(page, "4", "100.00%");
  await expect(page.locator(".code-keyword")).toHaveText("import");
  await page.reload();
  await imports(page).getByText("base is your draft").click();
  await button(page, "Edit that draft").click();
  await append(page, "0");
  await page.goBack();
  await expectRow(page, "31", "100.00%");

  await page.getByLabel("bonus", { exact: true }).fill("5");
  await append(page, " * 2");
  await expectRow(page, "12", "100.00%");
  await button(page, "Delete base").click();
  await expect(page.locator(".problem")).toContainText("no draft named “base”");
  await expect(page).not.toHaveURL(/import=base/);
});

test("a link carries what it imports and no other draft, and a cut is noticed", async ({
  page,
  browser,
}) => {
  await write(page, "# secret\ndef a = 1", "# lib\ndef hit = 4", `# import "secret"\n${MAIN}`);
  await button(page, "Copy link").click();
  await expect.poll(async () => (await clipboard(page)) === page.url()).toBe(true);
  expect(page.url()).not.toContain("import=secret");

  const friend = await (await browser.newContext()).newPage();
  await friend.goto(page.url());
  await expectRow(friend, "4", "100.00%");
  await imports(friend).getByText("lib is a copy that came with a link").click();
  await expect(imports(friend).getByText("def hit = 4")).toBeVisible();
  await button(friend, "Keep the copy as a draft").click();
  await expect(drafts(friend)).toHaveText([/^lib/]);
  await expect(imports(friend)).toContainText("lib is your draft");
  await friend.goto(page.url().slice(0, page.url().indexOf("+4")));
  await expect(friend.getByRole("alert")).toContainText("cut short");
});

test("a copy wins over the reader's draft until the text is typed over", async ({ page }) => {
  await write(page, "# lib\ndef hit = 4");
  await open(page, MAIN, COPY);
  await append(page, " + 1");
  await page.goto("");
  await expectRow(page, "8", "100.00%");
  await imports(page).getByText("not your draft of that name").click();
  await button(page, "Keep the copy as a draft").click();
  await expect(drafts(page).first()).toContainText("lib 2");
  await editor(page).fill('import "lib"; hit + 10');
  await expectRow(page, "14", "100.00%");

  await open(page, MAIN, COPY);
  await imports(page).getByText("not your draft of that name").click();
  await button(page, "Use my draft instead").click();
  await expectRow(page, "4", "100.00%");
});

test("of two drafts with one name, the page says which it takes", async ({ page }) => {
  await write(page, "# lib\ndef hit = 4", "# lib\ndef hit = 5", MAIN);
  await page.setViewportSize({ width: 360, height: 640 });
  await page.reload();
  await expectRow(page, "5", "100.00%");
  await expect(page.getByText("the one changed last of your 2 drafts")).toBeVisible();
});

test("a circle is refused, and a fault in an import underlines nothing else", async ({ page }) => {
  await open(page, MAIN, [
    ["import", 'lib/import "other"'],
    ["import", 'other/import "lib"'],
  ]);
  await expect(page.locator(".problem")).toContainText("lib → other → lib");
  await open(page, MAIN, [["import", "lib/def hit = d6r1"]]);
  await expect(page.locator(".problem")).toContainText("rerolls once");
  await settled(page, "failed");
  await expect(page.locator(".cm-lintRange-error, .rewrite")).toHaveCount(0);
});

test("a game starts again under rules that have changed", async ({ page }) => {
  await write(
    page,
    "# lib\ndef top = 3",
    'import "lib"\nchoose a in 1..top; choose b in 1..2; maximize a + b',
  );
  await view(page, "Best play", "Play");
  await button(page, "3").click();
  await expect(page.locator(".grade")).toBeVisible();
  await button(page, "lib").click();
  await append(page, " - 1");
  await page.goBack();
  await settled(page);
  await expect(button(page, "Take back")).toBeDisabled();
});
