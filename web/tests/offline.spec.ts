import { expect, test } from "@playwright/test";
import { editor, expectRow } from "./page";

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
});
