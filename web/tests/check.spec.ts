import { expect, test } from "@playwright/test";
import { button, editor, expectRow, open, results } from "./page";
import { ods, xlsx } from "./workbooks";

const EIGHT_ROLLS = [3, 6, 1, 6, 4, 2, 5, 6];

test.beforeEach(({ page }) => open(page, "", [["view", "check"]]));

test("a pasted log gets its verdict first, and its die goes to the editor", async ({ page }) => {
  await page
    .getByLabel("Rolls", { exact: true })
    .fill("face,count\n1,99\n2,99\n3,99\n4,99\n5,99\n6,499\n");
  const verdict = page.getByRole("heading", { name: "This die is not fair." });
  const chart = page.getByRole("img", { name: /^Chart of/ });
  expect((await verdict.boundingBox())!.y).toBeLessThan((await chart.boundingBox())!.y);
  await button(page, "Use the measured die in the editor").click();
  await expect(editor(page)).toHaveText("dw{100,100,100,100,100,500}");
  await expectRow(page, "6", "50.00%", "1/2");
});

test("workbooks are chosen, and files are dropped", async ({ page }) => {
  await page
    .getByLabel("Choose a file")
    .setInputFiles({ name: "a.xlsx", mimeType: "", buffer: xlsx(EIGHT_ROLLS) });
  await expect(results(page)).toContainText("8 rolls, tested as d6");

  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], "b.ods"));
      return transfer;
    },
    [...ods([...EIGHT_ROLLS, 1])],
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await expect(results(page)).toContainText("9 rolls, tested as d6");
});

test("what the reader needs is offered as a button, and can be taken back", async ({ page }) => {
  await page.getByLabel("Die", { exact: true }).fill("d6");
  await page.getByLabel("Rolls", { exact: true }).fill([...EIGHT_ROLLS, 66].join("\n"));
  await button(page, /skip invalid values/).click();
  await expect(results(page)).toContainText("8 rolls, tested as d6");
  await button(page, "Remove: Invalid values skipped").click();
  await expect(page.locator(".problem")).toContainText("66");
  await page.reload();
  await expect(page.getByLabel("Rolls", { exact: true })).toHaveValue(/66$/);
});

test("tapped rolls can be undone, and outlast a reload, a link and another die", async ({
  page,
}) => {
  await page.getByRole("radio", { name: "Tap as you roll" }).check();
  for (const face of EIGHT_ROLLS) await button(page, `Rolled ${face}`).click();
  await button(page, "Undo").click();
  await expect(results(page)).toContainText("7 rolls, tested as d6");

  await button(page, "d20").click();
  await button(page, "Rolled 20").click();
  await page.reload();
  await expect(results(page)).toContainText("1 roll, tested as d20");
  await open(page, "d8", [
    ["view", "check"],
    ["taps", "1"],
  ]);
  await button(page, "d6").click();
  await expect(page.getByText("7 rolls, ending in 3 6 1 6 4 2 5")).toBeVisible();
});

test("several dice get an overview, and can be shown in full or tested as one", async ({
  page,
}) => {
  const rows = ["Ana,9,11,10,10,12,8", "Max,2,3,2,4,3,46", "Li,10,10,9,11,8,12"];
  await page.getByLabel("Rolls", { exact: true }).fill(["Student,1,2,3,4,5,6", ...rows].join("\n"));
  await expect(results(page)).toContainText("1 of the 3 dice is not fair: Max.");
  await expect(page.getByRole("img", { name: /^For each die/ })).toBeVisible();
  await expect(page.locator(".checked")).toHaveCount(1);
  await page.getByLabel("Show every die").check();
  await expect(page.locator(".checked")).toHaveCount(3);
  await page.getByLabel("Test all the dice as one").check();
  await expect(results(page)).toContainText("180 rolls, tested as d6");
});

test("a workbook's sheet can be named", async ({ page }) => {
  await page
    .getByLabel("Choose a file")
    .setInputFiles({ name: "a.xlsx", mimeType: "", buffer: xlsx(EIGHT_ROLLS) });
  await page.getByLabel("Sheet").fill("Tin");
  await expect(page.locator(".problem")).toContainText('There is no sheet "Tin"');
  await page.getByLabel("Sheet").fill("1");
  await expect(results(page)).toContainText("8 rolls, tested as d6");
});
