// The help as the build hands it over.

export interface Section {
  title: string;
  entries: Entry[];
}

/** `text` is what a search looks in. */
export type Entry =
  | { kind: "words"; text: string; html: string }
  | { kind: "example"; text: string; anyDice: boolean; view: string };
