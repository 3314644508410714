// Every view of the page, with something on show.

import type { Page } from "@playwright/test";
import { readProjectFile } from "./command-line";
import { button, editor, makeMove, open, settled, view } from "./page";

const LOADED_ROLLS = "6 6 1 2 6 3 4 6 5 6 2 6 1 3 6 4 5 6 ".repeat(12);

export const VIEWS: Record<string, (page: Page) => Promise<void>> = {
  async first(page) {
    await page.goto("");
    await settled(page);
  },
  async single(page) {
    await open(page, "4d6kh3");
    await settled(page);
  },
  async grid(page) {
    await page.goto("");
    await button(page, "Fate").click();
    await settled(page);
  },
  async joint(page) {
    await open(page, "let r = 2d6; (high: nth(1, r), low: nth(2, r))");
    await settled(page);
  },
  async anydice(page) {
    await open(page, "");
    const program =
      'loop N over {1..3} {\n  \\ Aces \\\n  output N@3d[explode d6] named "die [N]"\n}';
    await editor(page).fill(program);
    await page.getByText("explode depth").waitFor();
    await settled(page);
  },
  async problem(page) {
    await open(page, "2d6r1 + 3");
    await settled(page, "failed");
  },
  async roll(page) {
    await open(page, 'output "score": 4d6ro1!kh3\noutput "hits": 5d10t8f1', [
      ["view", "roll"],
      ["seed", "11"],
    ]);
    await settled(page);
    await button(page, "Roll the dice").click();
    await page.locator(".history li").nth(1).getByRole("button").click();
    await settled(page);
  },
  async game(page) {
    await page.goto("");
    await button(page, "The Delta game").click();
    await button(page, "Roll").click();
    await page.getByLabel("Seed").fill("3");
    await button(page, "Roll the dice").click();
    await settled(page);
  },
  async simulate(page) {
    await open(page, "2d6", [
      ["view", "simulate"],
      ["seed", "42"],
      ["rolls", "100"],
    ]);
    await settled(page);
  },
  async strategy(page) {
    await page.goto("");
    await button(page, "Pig for two").click();
    await page.getByLabel("goal", { exact: true }).fill("50");
    await view(page, "Strategy");
    await settled(page);
  },
  async play(page) {
    await open(page, readProjectFile("games/yahtzee-solitaire.dice"), [
      ["view", "play"],
      ["set", "boxes=pool(9..12)"],
      ["seed", "3"],
    ]);
    await makeMove(page);
    await page.locator(".grade").waitFor();
  },
  async die(page) {
    await open(page, "", [["view", "die"]]);
    await button(page, "Roll it").click();
    await page.getByText("The number drawn").waitFor();
  },
  async log(page) {
    await open(page, "", [["view", "check"]]);
    await page.getByLabel("Rolls", { exact: true }).fill(LOADED_ROLLS);
    await settled(page);
  },
  async taps(page) {
    await open(page, "", [
      ["view", "check"],
      ["taps", "1"],
    ]);
    for (const face of [3, 6, 1, 6, 4]) await button(page, `Rolled ${face}`).click();
    await settled(page);
  },
  async help(page) {
    await page.goto("");
    await settled(page);
    await button(page, "Help").click();
  },
  async games(page) {
    await page.goto("");
    await button(page, "Best play").click();
  },
  async drafts(page) {
    await page.goto("");
    for (const program of ["# Fireball\n8d6", "d20 + 5", "3d4"]) await editor(page).fill(program);
    await button(page, "Delete d20 + 5").click();
    await settled(page);
  },
  async question(page) {
    await open(page, "", [["view", "check"]]);
    const rows = [3, 6, 1, 6, 4, 2, 5, 6].map((roll, row) => `Ann,${roll},${31 + row * row}`);
    await page.getByLabel("Rolls", { exact: true }).fill(["who,x,bonus", ...rows].join("\n"));
    await settled(page, "failed");
  },
};
