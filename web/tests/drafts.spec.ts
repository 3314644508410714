// Nothing that the user has made is lost.

import { expect, test } from "@playwright/test";
import { readProjectFile } from "./command-line";
import {
  append,
  button,
  download,
  drafts,
  editor,
  expectRow,
  makeMove,
  open,
  results,
  settled,
  view,
} from "./page";

const MINE = "# Mine\ndef n = 5\n(n)d4";

test.beforeEach(async ({ page }) => {
  await page.goto("");
  await editor(page).fill(MINE);
  await expect(results(page)).toContainText("12.50");
});

test("a new question on a later visit spares the saved program", async ({ page }) => {
  await page.goto("");
  await expect(editor(page)).toContainText("Mine");
  await editor(page).press("ControlOrMeta+A");
  await page.keyboard.type("d20 + 1");
  await expect(drafts(page)).toHaveText([/d20 \+ 1/, /Mine.*def n = 5 · \(n\)d4.*\d:\d\d/]);
  await button(page, "Back to it").click();
  await expect(results(page)).toContainText("12.50");
});

test("deleting all the text key by key spares it too", async ({ page }) => {
  for (let left = MINE.length; left > 0; left--) await page.keyboard.press("Backspace");
  await page.keyboard.type("d8");
  await expect(drafts(page)).toHaveText([/d8/, /Mine.*\(n\)d4/]);
});

test("undo after typing over returns to the draft, and stays within one piece of work", async ({
  page,
}) => {
  await button(page, "Mine").click();
  await editor(page).press("ControlOrMeta+A");
  await page.keyboard.type("7");
  await page.keyboard.press("ControlOrMeta+Z");
  await expect(results(page)).toContainText("12.50");
  await expect(drafts(page)).toHaveCount(1);
  await button(page, "Fate").click();
  await editor(page).press("ControlOrMeta+Z");
  await expect(editor(page)).toContainText("4dF");
});

test("a draft is made with New, renamed, deleted and brought back", async ({ page }) => {
  await button(page, "New").click();
  await expect(editor(page)).toBeFocused();
  await page.keyboard.type("2d8");
  await button(page, "Rename 2d8").click();
  await page.getByLabel("Name", { exact: true }).fill("Axe");
  await page.keyboard.press("Enter");
  await page.reload();
  await expect(drafts(page)).toHaveText([/Axe.*2d8/, /Mine/]);

  await button(page, "Delete Axe").click();
  await button(page, "Delete Mine").click();
  await expect(drafts(page)).toHaveCount(0);
  await button(page, "Undo the deletion").click();
  await expect(editor(page)).toHaveText("2d8");
  await page.reload();
  await expect(drafts(page)).toHaveText([/Axe/, /Mine/]);
});

test("one Undo takes back many deletions, whatever messages follow", async ({ page }) => {
  const programs = ["d10", "d11", "d12", "d13"];
  for (const program of programs) await editor(page).fill(program);
  for (const title of ["Mine", ...programs]) await button(page, `Delete ${title}`).click();
  const file = { name: "a.json", mimeType: "", buffer: Buffer.from("{") };
  for (let times = 0; times < 4; times++)
    await page.getByLabel("Load a saved file").setInputFiles(file);
  await expect(page.locator(".toasts p")).toHaveText([/Deleted 5 drafts/, /Nothing was loaded/]);
  await button(page, "Undo the deletion").click();
  await expect(drafts(page)).toHaveCount(5);
});

test("trying examples and links makes no draft", async ({ page }) => {
  for (let times = 0; times < 3; times++) {
    await button(page, "Risk").click();
    await button(page, "Raise attackers").click();
    await view(page, "Roll");
    await button(page, "Roll the dice").click();
  }
  await open(page, "d12");
  await button(page, "Back to my draft").click();
  await expect(editor(page)).toContainText("Mine");
  await page.goBack();
  await expect(editor(page)).toHaveText("d12");
  await expect(drafts(page)).toHaveCount(1);
  await append(page, " + 1");
  await expect(drafts(page)).toHaveCount(2);
});

test("no number of drafts pushes one out", async ({ page }) => {
  for (let sides = 10; sides < 115; sides++) await editor(page).fill(`d${sides}`);
  await page.reload();
  await button(page, "Show all 106").click();
  await expect(drafts(page).last()).toContainText("Mine");
});

test("all drafts and tallies go to another browser as one file", async ({ page, browser }) => {
  await button(page, "Raise n").click();
  await view(page, "Check a die", "Tap as you roll");
  for (const face of [3, 6]) await button(page, `Rolled ${face}`).click();
  const buffer = await download(page, "Save all to a file");

  const other = await (await browser.newContext()).newPage();
  await other.goto(new URL(".", page.url()).href);
  await editor(other).fill("d100");
  const load = (bytes: Buffer): Promise<void> =>
    other
      .getByLabel("Load a saved file")
      .setInputFiles({ name: "a.json", mimeType: "", buffer: bytes });
  await load(buffer.subarray(0, 200));
  await expect(other.getByText("Nothing was loaded")).toBeVisible();
  await load(buffer);
  await expect(other.getByText("Added 1 draft and 1 tally")).toBeVisible();
  await load(buffer);
  await expect(other.getByText("Added 0 drafts and 0 tallies")).toBeVisible();
  await expect(drafts(other)).toHaveCount(2);
  await button(other, "Mine").click();
  await expect(results(other)).toContainText("15.00");
  await view(other, "Check a die", "Tap as you roll");
  await expect(other.getByText("2 rolls, ending in 3 6")).toBeVisible();
});

test("the browser is asked to keep the storage, once there is work in it", async ({ page }) => {
  await page.addInitScript(() => {
    navigator.storage.persist = () => Promise.resolve(true);
  });
  await page.reload();
  await expect(page.getByText("This browser may clear them")).toBeVisible();
  await append(page, " + 1");
  await expect(page.getByText("This browser may clear them")).toBeHidden();
});

test("a full store is reported, and the work can still be saved", async ({ page }) => {
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new Error("full");
    };
  });
  await append(page, " + 77");
  await expect(page.getByRole("alert")).toContainText("storage is full");
  expect(String(await download(page, "Save it to a file"))).toContain("%2B+77");
});

test("the history of rolls outlasts a reload, and belongs to its draft", async ({ page }) => {
  await view(page, "Roll");
  for (let times = 0; times < 3; times++) {
    await button(page, "Roll the dice").click();
    await settled(page);
  }
  const history = page.locator(".history li");
  await expect(history).toHaveCount(3);
  const before = await history.allTextContents();
  await page.reload();
  await expect(history).toHaveText(before);
  await button(page, "Craps").click();
  await view(page, "Roll");
  await settled(page);
  await expect(history).toHaveCount(0);
  await button(page, "Mine").click();
  await expect(history).toHaveText(before);
});

test("a game in progress outlasts a reload and a roll, even of an example", async ({ page }) => {
  await view(page, "Best play", "Play");
  await button(page, "Open Threes").click();
  await makeMove(page);
  await expect(page.locator(".grade")).toBeVisible();
  const before = await page.locator(".round").innerText();
  await page.reload();
  await expect(page.locator(".round")).toHaveText(before, { useInnerText: true });
  await view(page, "Roll");
  await button(page, "Roll the dice").click();
  await view(page, "Best play", "Play");
  await expect(page.locator(".round")).toHaveText(before, { useInnerText: true });
});

test("a built die outlasts a reload and other work", async ({ page }) => {
  await view(page, "Roll", "Load a die");
  await page.getByLabel("Weight of face 1, as a number").fill("3");
  await page.reload();
  await expectRow(page, "1", "30.00%", "3/10");
  await button(page, "Mine").click();
  await expect(results(page)).toContainText("(n)d4");
  await view(page, "Roll", "Load a die");
  await expectRow(page, "1", "30.00%", "3/10");
  await expect(drafts(page)).toHaveCount(2);
});

test("undo and redo pass through several drafts, and change none", async ({ page }) => {
  await page.reload();
  for (const program of ["d20 + 1", "3d8 + 2"]) {
    await editor(page).press("ControlOrMeta+A");
    await page.keyboard.insertText(program);
  }
  const steps: [string, string][] = [
    ["z", "d20 + 1"],
    ["z", "Mine"],
    ["y", "d20 + 1"],
    ["y", "3d8 + 2"],
    ["z", "d20 + 1"],
  ];
  for (const [key, title] of steps) {
    await page.keyboard.press(`Control+${key}`);
    await expect(page.locator('.draft[aria-current="true"] b')).toHaveText(title);
    await expect(drafts(page)).toHaveText([/3d8 \+ 2/, /d20 \+ 1/, /Mine.*\(n\)d4/]);
  }
});

test("a game on an example outlasts other work", async ({ page }) => {
  await view(page, "Best play", "Play");
  await button(page, "Open Threes").click();
  await makeMove(page);
  await expect(page.locator(".grade")).toBeVisible();
  const before = await page.locator(".round").innerText();
  await view(page, "Roll", "Load a die", "Best play", "Play");
  await button(page, "Open Threes").click();
  await expect(page.locator(".round")).toHaveText(before, { useInnerText: true });
  await expect(drafts(page)).toHaveText([/Threes/, /Mine/]);
});

test("a stray key that is undone, or a space, costs no game and no setting", async ({ page }) => {
  const game = `def spare = 6\n${readProjectFile("games/threes.dice")}`;
  await open(page, game, [
    ["view", "play"],
    ["set", "spare=8"],
  ]);
  await makeMove(page);
  await expect(page.locator(".grade")).toBeVisible();
  const before = await page.locator(".round").innerText();
  const expectSame = async (): Promise<void> => {
    await settled(page);
    await expect(page.locator(".round")).toHaveText(before, { useInnerText: true });
    await expect(page).toHaveURL(/set=spare%3D8/);
  };
  await editor(page).press("ControlOrMeta+Home");
  await page.keyboard.press("End");
  await page.keyboard.type("0");
  await expect(page.locator(".grade")).toBeHidden();
  await page.keyboard.press("ControlOrMeta+Z");
  await expectSame();
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.type(" ");
  await append(page, "\n");
  await expectSame();
});

test("“Make it fair” and New start another die, and spare the one that was built", async ({
  page,
}) => {
  await view(page, "Roll", "Load a die");
  await page.getByLabel("Sides", { exact: true }).fill("4");
  await button(page, "Make it fair").click();
  await expectRow(page, "2", "25.00%");
  await button(page, "More sides").click();
  await expectRow(page, "5", "20.00%");
  await button(page, "New").click();
  await expectRow(page, "6", "16.67%");
  await expect(drafts(page)).toHaveText([/dw\{1, 1, 1, 1, 1\}/, /dw\{1, 2, 0.5, 1\}/, /Mine/]);
});

test("in a saved file, another view is the same draft and another setting is not", async ({
  page,
}) => {
  const file = { name: "a.json", mimeType: "", buffer: await download(page, "Save all to a file") };
  await view(page, "Roll");
  await button(page, "Roll the dice").click();
  await page.getByLabel("Load a saved file").setInputFiles(file);
  await expect(page.getByText("Added 0 drafts")).toBeVisible();
  await button(page, "Raise n").click();
  await page.getByLabel("Load a saved file").setInputFiles(file);
  await expect(page.getByText("Added 1 draft")).toBeVisible();
});
