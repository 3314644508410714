// What the page needs to know about a text without asking the engine.

import type { Setting } from "../engine/messages";

/** How much of its start and its end one text shares with another. */
export function shared(a: string, b: string): number {
  const most = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < most && a[start] === b[start]) start++;
  while (start + end < most && a.at(-1 - end) === b.at(-1 - end)) end++;
  return start + end;
}

export function withoutComments(program: string): string {
  return program.replace(/("[^"\n]*")|(?<!\S)#.*/g, "$1");
}

/** A sign that touches a die is part of it: `d6!>5` is not `d6! > 5`. */
const TOKEN = /"[^"\n]*"|\d*d[\d%F][\w!<>=]*|[\p{L}\d_]+|\S/gu;

/** What a program says, whatever its spacing and its comments. */
export function gist(program: string): string {
  return withoutComments(program).match(TOKEN)?.join(" ") ?? "";
}

/** The rest of the line of each `def`, by its name. */
export function definitions(program: string): Map<string, string> {
  const found = withoutComments(program).matchAll(/\bdef\s+([\p{L}\d_]+)([^\n;]*)/giu);
  return new Map([...found].map(([, name = "", rest = ""]) => [name, rest.trim()]));
}

/** A setting stands in for a `def`, so it ends when that is edited or its name is gone. */
export function stillMeant(settings: Setting[], before: string, after: string): Setting[] {
  if (settings.length === 0) return settings;
  const [old, now] = [definitions(before), definitions(after)];
  return usedBy(after, settings).filter(([name]) => old.get(name) === now.get(name));
}

/** The settings whose names the program has, outside its comments and texts. */
export function usedBy(program: string, settings: Setting[]): Setting[] {
  const words = new Set(withoutComments(program).match(/"[^"\n]*"|[\p{L}\d_]+/gu));
  return settings.filter(([name]) => words.has(name));
}

/** Whether a setting's value is a range or a list, and not one value with dots or commas inside. */
export function isSweep(value: string): boolean {
  let depth = 0;
  for (const [sign] of value.matchAll(/"[^"]*"|\.\.|[,()[\]{}]/g)) {
    if ("([{".includes(sign)) depth++;
    else if (")]}".includes(sign)) depth--;
    else if (depth === 0 && !sign.startsWith('"')) return true;
  }
  return false;
}
