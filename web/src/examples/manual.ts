// Finds the worked examples in a page of the manual.

import type { Setting } from "../engine/messages";

/** A command of the manual, as the page would hold it. */
export interface Command {
  /** The heading that it stands under. */
  section: string;
  name: string;
  /** Several programs become the outputs of one. */
  program: string;
  settings: Setting[];
  /** The other flags, each with its value or else an empty text. */
  flags: Map<string, string>;
}

const SWITCHES = ["--summary", "--at-least", "--at-most", "--all", "--ways", "--expected"];

/** `games` holds the source of each bundled game. */
export function commands(markdown: string, games: Map<string, string>): Command[] {
  const files = new Map(games);
  for (const [, name = "", source = ""] of markdown.matchAll(
    /^```dice\n# (\S+\.dice)\n(.*?)^```/gms,
  )) {
    files.set(name, source);
  }
  const found: Command[] = [];
  let section = "";
  for (const line of markdown.split("\n")) {
    if (line.startsWith("## ")) section = line.slice("## ".length);
    if (line.startsWith("$ astragal ")) found.push(command(line, section, files));
  }
  return found;
}

function command(line: string, section: string, files: Map<string, string>): Command {
  const words = [...line.matchAll(/'([^']*)'|\S+/g)].map((match) => match[1] ?? match[0]);
  const [, , name = "", ...rest] = words;
  const programs: string[] = [];
  const settings: Setting[] = [];
  const flags = new Map<string, string>();
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === "--set") {
      const [setting = "", value = ""] = (rest.shift() ?? "").split("=");
      settings.push([setting, value]);
    } else if (word.startsWith("--") || word === "-n") {
      flags.set(word, SWITCHES.includes(word) ? "" : (rest.shift() ?? ""));
    } else {
      programs.push(files.get(word) ?? word);
    }
  }
  const lines = programs.length > 1 ? programs.map((program) => `output ${program}`) : programs;
  return { section, name, program: lines.join("\n").trimEnd(), settings, flags };
}
