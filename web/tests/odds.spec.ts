import { expect, test } from "@playwright/test";
import { button, clipboard, download, expectRow, open, results, settled, view } from "./page";

test("the chart and the table show exactly, at least and at most", async ({ page }) => {
  await open(page, "2d6");
  await expectRow(page, "4", "8.33%", "1/12");
  await expect(results(page)).toContainText("35/6");
  const chart = page.getByRole("img", { name: /^Chart of/ });
  await chart.hover();
  await expect(chart).toContainText("16.67%");
  await page.getByRole("radio", { name: "At least" }).check();
  await expectRow(page, "4", "91.67%", "11/12");
  await page.getByRole("radio", { name: "At most" }).check();
  await expectRow(page, "4", "16.67%", "1/6");
});

test("a comparison has a legend that hides its lines", async ({ page }) => {
  await open(page, "output 2d6\noutput d12");
  await expectRow(page, "7", "16.67%", "8.33%");
  const lines = page.locator('.chart [aria-label="line"]');
  await expect(lines).toHaveCount(2);
  await button(page, "d12").click();
  await expect(lines).toHaveCount(1);
});

test("two swept names make a grid", async ({ page }) => {
  await open(page, "d20 + bonus >= dc", [
    ["set", "bonus=0..2"],
    ["set", "dc=10,15"],
  ]);
  await expectRow(page, "2", "65.0", "40.0");
});

test("a folded table unfolds", async ({ page }) => {
  await open(page, "d200");
  await expectRow(page, "1..5", "2.50%");
  await button(page, /unfold the table/).click();
  await expectRow(page, "200", "0.50%", "1/200");
});

test("results leave as CSV, JSON, SVG, PNG and Markdown", async ({ page }) => {
  await open(page, "d2");
  await settled(page);
  expect(String(await download(page, "CSV"))).toContain("0,d2,1,0.5,1/2,0,0\n");
  expect(JSON.parse(String(await download(page, "JSON")))).toMatchObject({
    results: [{ mean: 1.5 }],
  });
  expect(String(await download(page, "SVG"))).toMatch(/^<svg[^]*chance/);
  const png = await download(page, "PNG");
  expect([png.toString("latin1", 1, 4), png.readUInt32BE(16)]).toEqual(["PNG", 1800]);
  await button(page, "Copy as Markdown").click();
  await expect.poll(() => clipboard(page)).toContain("| 1 | 50.00% | 1/2 |");
});

test("text from a program, a link or a log stays text", async ({ page }) => {
  const html = "<img src=x id=made>";
  const program = `output "${html}": d{"${html}", "b"}\noutput "${html}2": d{"b", "c"}`;
  for (const view of ["odds", "roll", "simulate"]) {
    await open(page, program, [
      ["view", view],
      ["rolls", "9"],
    ]);
    await settled(page);
    await expect(results(page)).toContainText(html);
    await expect(page.locator("#made")).toHaveCount(0);
  }
  await open(page, "d6", [["view", html]]);
  await expect(page.getByRole("alert")).toContainText(html);
  await open(page, "", [["view", "check"]]);
  await page.getByLabel("Rolls", { exact: true }).fill(`${html},b\n1,2\n6,6\n3,5\n`);
  await expect(results(page)).toContainText(html);
  await expect(page.locator("#made")).toHaveCount(0);
});

test("ways and percentiles are shown, and stay in the link", async ({ page }) => {
  await open(page, "2d6");
  await page.getByLabel("Ways").check();
  await expectRow(page, "7", "16.67%", "6");
  const percentiles = page.getByLabel("Percentiles");
  await percentiles.fill("500");
  await percentiles.press("Enter");
  await expect(percentiles).toHaveAttribute("aria-invalid", "true");
  await expect(page.getByRole("status")).toContainText("numbers from 0 to 100");
  await percentiles.fill("5, 90");
  await percentiles.press("Enter");
  await expect(page).toHaveURL(/percentiles=5%2C\+90.*ways=1/);
  await page.goto(page.url().replace("#", "?again#"));
  await expect(page.getByLabel("Ways")).toBeChecked();
  await settled(page);
  expect(JSON.parse(String(await download(page, "JSON")))).toMatchObject({
    results: [{ percentiles: { 5: 3, 90: 10 }, out_of: "36" }],
  });
  await view(page, "Simulate");
  await expect(percentiles).toHaveValue("5, 90");
  await expect(page.getByLabel("Ways")).toBeHidden();
});

test("a sweep can be searched for the cases closest to a target", async ({ page }) => {
  await open(page, "def dc = 10\nd20 >= dc", [["set", "dc=max(3, 4)"]]);
  await settled(page);
  const closest = page.getByLabel("Closest to");
  await expect(closest).toBeHidden();
  await page.getByLabel("dc", { exact: true }).fill("1..20");
  await closest.fill("65%");
  await closest.press("Enter");
  await expect(page.locator("tbody tr").first()).toContainText("65.00%");
  await expect(page).toHaveURL(/closest=65%25/);
  await button(page, "Reset dc").click();
  await expect(closest).toHaveValue("65%");
});
