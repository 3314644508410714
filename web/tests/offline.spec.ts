import { expect, test } from "@playwright/test";
import { editor, expectRow, open, settled } from "./page";

test.use({ serviceWorkers: "allow" });

test("after one visit it works offline, and it asks for nothing outside its folder", async ({
  page,
  context,
  baseURL,
}) => {
  const asked: string[] = [];
  context.on("request", (request) => asked.push(request.url()));
  await page.goto("");
  await page.waitForFunction(() => navigator.serviceWorker.controller !== null);
  await context.setOffline(true);
  await page.close();

  const later = await context.newPage();
  await later.goto("");
  await editor(later).fill("2d4");
  await expectRow(later, "5", "25.00%", "1/4");
  expect(asked.filter((url) => !url.startsWith(baseURL!))).toEqual([]);
  expect(asked.filter((url) => url.includes("whole_engine"))).toEqual([]);
});

test("after one check of a die, checks work offline too", async ({ page, context }) => {
  await open(page, "", [["view", "check"]]);
  await page.getByLabel("Rolls", { exact: true }).fill("3 1 6 6 2 5 4 1");
  await settled(page);
  await page.waitForFunction(() => navigator.serviceWorker.controller !== null);
  await context.setOffline(true);
  await page.reload();
  await page.getByLabel("Rolls", { exact: true }).fill("3 1 6 6 2 5 4 1 2");
  await settled(page);
});
