import { expect, type Locator, type Page, test } from "@playwright/test";
import { button, editor, expectRow, open, results } from "./page";
import { ods, xlsx } from "./workbooks";

const EIGHT_ROLLS = [3, 6, 1, 6, 4, 2, 5, 6];
const FAIR = "3 6 1 4 2 5 5 1 6 2 4 3 ".repeat(10);

const rolls = (page: Page): Locator => page.getByLabel("Rolls", { exact: true });
const die = (page: Page): Locator => page.getByLabel("Die", { exact: true });
const role = (page: Page, column: number): Locator => page.getByLabel(`Role of column ${column}`);

function file(
  name: string,
  content: string | Buffer,
): { name: string; mimeType: string; buffer: Buffer } {
  return { name, mimeType: "", buffer: Buffer.from(content) };
}

test.beforeEach(({ page }) => open(page, "", [["view", "check"]]));

test("a pasted log gets its reading and its verdict, and its die goes to the editor", async ({
  page,
}) => {
  await rolls(page).fill("face,count\n1,99\n2,99\n3,99\n4,99\n5,99\n6,499\n");
  const top = async (part: Locator): Promise<number> => (await part.boundingBox())!.y;
  const verdict = await top(page.getByRole("heading", { name: "This die is not fair." }));
  expect(await top(page.getByText("Read as a tally"))).toBeLessThan(verdict);
  expect(verdict).toBeLessThan(await top(page.getByRole("img", { name: /^Chart of/ })));
  await button(page, "Use the measured die in the editor").click();
  await expect(editor(page)).toHaveText("dw{100,100,100,100,100,500}");
  await expectRow(page, "6", "50.00%", "1/2");
});

test("the verdict follows the role of each column", async ({ page }) => {
  const rows = FAIR.trim()
    .split(" ")
    .map((roll, row) => `${row % 5 ? "red" : "blue"},${roll},${30 + ((row * 7) % 23)}`);
  await rolls(page).fill(["colour,x,degrees", ...rows].join("\n"));
  await expect(page.locator(".problem")).toBeVisible();
  await role(page, 2).selectOption("Rolls");
  await role(page, 3).selectOption("Ignore");
  await expect(role(page, 2).getByRole("option", { name: "Ignore" })).toHaveCount(0);
  await role(page, 1).selectOption("Ignore");
  await expect(results(page)).toContainText("120 rolls, tested as d6");
  await role(page, 1).selectOption("Names");
  await expectRow(page, "red", "d6");
  await expect(role(page, 2).locator(":checked")).toHaveText("Rolls");
});

test("two columns become a tally, and a list becomes counts", async ({ page }) => {
  await rolls(page).fill("a,b\n5,1\n3,2\n4,3\n4,4");
  await role(page, 2).selectOption("Faces");
  await role(page, 1).selectOption("Counts");
  await expect(results(page)).toContainText("16 rolls, tested as d4");
  await rolls(page).fill("112, 114, 121, 115, 116, 122");
  await button(page, /read it as counts in order/).click();
  await expect(results(page)).toContainText("700 rolls, tested as d6");
});

test("a choice outlasts a reload with its log, and never reaches the next", async ({ page }) => {
  await die(page).fill("d20");
  await rolls(page).fill("3 17 20 1 9");
  await rolls(page).press("End");
  await rolls(page).pressSequentially(" 4");
  await page.reload();
  await expect(die(page)).toHaveValue("d20");
  await expect(results(page)).toContainText("6 rolls, tested as d20");

  await page.getByLabel("Choose files").setInputFiles(file("a.txt", FAIR));
  await expect(results(page)).toContainText("120 rolls, tested as d6");
  await die(page).fill("d8");
  await expect(results(page)).toContainText("120 rolls, tested as d8");
  await page.reload();
  await expect(results(page)).toContainText("120 rolls, tested as d8");

  await button(page, "Back to my typed log").click();
  await expect(results(page)).toContainText("6 rolls, tested as d20");
  await rolls(page).fill(`3 17 20 1 9 4 ${FAIR}`.replace("17 20 1 9", "1 2 1 5"));
  await expect(results(page)).toContainText("126 rolls, tested as d6");
});

test("workbooks are chosen, and files are dropped", async ({ page }) => {
  await page.getByLabel("Choose files").setInputFiles(file("a.xlsx", xlsx(EIGHT_ROLLS)));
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

test("several files are checked together", async ({ page }) => {
  const both = [file("red.txt", FAIR), file("blue.txt", EIGHT_ROLLS.join("\n"))];
  await page.getByLabel("Choose files").setInputFiles(both);
  await expectRow(page, "red.txt", "d6", "no bias seen", "120");
  await expectRow(page, "blue.txt", "d6", "no bias seen", "8");
});

test("a paste that is too long to store as text still outlasts a reload", async ({ page }) => {
  await rolls(page).fill(FAIR.repeat(1000));
  await expect(results(page)).toContainText("120,000 rolls");
  await page.reload();
  await expect(results(page)).toContainText("120,000 rolls");
});

test("what the reader needs is offered as a button, and can be taken back", async ({ page }) => {
  await die(page).fill("d6");
  await rolls(page).fill([...EIGHT_ROLLS, 66].join("\n"));
  await button(page, /skip invalid values/).click();
  await expect(results(page)).toContainText("8 rolls, tested as d6");
  await page.getByLabel("Skip values that the die cannot show").uncheck();
  await expect(page.locator(".problem")).toContainText("66");
});

test("several dice get an overview, and can be shown in full or tested as one", async ({
  page,
}) => {
  const rows = ["Ana,9,11,10,10,12,8", "Max,2,3,2,4,3,46", "Li,10,10,9,11,8,12"];
  await rolls(page).fill(["Student,1,2,3,4,5,6", ...rows].join("\n"));
  await expect(results(page)).toContainText("1 of the 3 dice is not fair: Max.");
  await expect(page.getByRole("img", { name: /^For each die/ })).toBeVisible();
  await expect(page.locator(".checked")).toHaveCount(1);
  await page.getByLabel("Show every die").check();
  await expect(page.locator(".checked")).toHaveCount(3);
  await page.getByLabel("Test all the dice as one").check();
  await expect(results(page)).toContainText("180 rolls, tested as d6");
});

test("a workbook's sheet can be picked", async ({ page }) => {
  const book = xlsx(EIGHT_ROLLS, [...EIGHT_ROLLS, 2, 1]);
  await page.getByLabel("Choose files").setInputFiles(file("a.xlsx", book));
  await expect(results(page)).toContainText("8 rolls, tested as d6");
  await page.getByLabel("Sheet").selectOption("Rolls 2");
  await expect(results(page)).toContainText("10 rolls, tested as d6");
});

test("the field for the die says what happens if it is left empty", async ({ page }) => {
  await open(page, "", [["view", "check"]]);
  await expect(page.getByPlaceholder("automatic")).toHaveAccessibleDescription(/from the rolls/);
});
