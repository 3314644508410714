// Playwright needs a Firefox of its own making, so Puppeteer drives the ordinary one.

import { expect, test } from "@playwright/test";
import { launch } from "puppeteer-core";
import { findBrowser } from "./browsers";

test("in Firefox it answers, and outlasts a paste of 500 KB", async ({ baseURL }) => {
  const executablePath = findBrowser("FIREFOX", ["firefox-esr", "firefox"]);
  const browser = await launch({ browser: "firefox", executablePath });
  try {
    const page = await browser.newPage();
    const errors: unknown[] = [];
    page.on("pageerror", (error) => errors.push(error));
    const expectResult = (text: string): Promise<void> =>
      expect
        .poll(() => page.evaluate(() => document.querySelector(".results")?.textContent))
        .toContain(text);

    await page.goto(baseURL!);
    await expectResult("greatsword");
    await page.focus(".cm-content");
    await page.keyboard.down("Control");
    await page.keyboard.press("a");
    await page.keyboard.up("Control");
    await page.evaluate(() => {
      const paste = new ClipboardEvent("paste", {
        clipboardData: new DataTransfer(),
        bubbles: true,
      });
      paste.clipboardData!.setData("text/plain", `${"# {é} {é}\n".repeat(50_000)}3d6 + 100`);
      document.querySelector(".cm-content")!.dispatchEvent(paste);
    });
    await expectResult("110.50");
    await page.goto("about:blank");
    await page.goto(baseURL!);
    await expectResult("110.50");
    expect(errors).toEqual([]);
  } finally {
    await browser.close();
  }
});
