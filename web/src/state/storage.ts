// What the browser keeps between visits, as JSON. Each key has the version of its format.
//
// Every read goes to the store, so that two tabs do not undo each other's work.

import { computed, type Signal, signal } from "@preact/signals";
import * as v from "valibot";

export type Schema<T> = v.GenericSchema<unknown, T>;

/** What the browser has refused to store. It lasts as long as the tab. */
const unsaved = signal(new Map<string, string>());
export const cannotSave = computed(() => unsaved.value.size > 0);

/** `undefined` if the text is missing or damaged. */
export function parse<T>(text: string | null | undefined, schema: Schema<T>): T | undefined {
  try {
    return v.parse(schema, JSON.parse(text ?? ""));
  } catch {
    return undefined;
  }
}

export function read<T>(key: string, schema: Schema<T>): T | undefined {
  return parse(unsaved.peek().get(key) ?? attempt(() => localStorage.getItem(key)), schema);
}

/** Whether the browser took it. */
export function write(key: string, value: unknown): boolean {
  const text = JSON.stringify(value);
  try {
    localStorage.setItem(key, text);
    forgetUnsaved(key);
    return true;
  } catch {
    unsaved.value = new Map(unsaved.peek()).set(key, text);
    return false;
  }
}

export function remove(key: string): void {
  forgetUnsaved(key);
  attempt(() => localStorage.removeItem(key));
}

function forgetUnsaved(key: string): void {
  const others = new Map(unsaved.peek());
  if (others.delete(key)) unsaved.value = others;
}

/** Calls `follow` whenever another tab may have changed a key that starts so. */
export function onOtherTab(prefix: string, follow: () => void): void {
  window.addEventListener("storage", ({ key }) => {
    if (key === null || key.startsWith(prefix)) follow();
  });
  // A page that the browser has put aside hears nothing.
  window.addEventListener("pageshow", ({ persisted }) => persisted && follow());
}

/** A browser that blocks storage throws at any use of it. */
export function attempt<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** The browser has promised not to clear the store by itself. */
export const isLasting = signal(false);
void attempt(() => navigator.storage.persisted())?.then((is) => (isLasting.value ||= is));
let hasAsked = false;

/** Only once there is something to keep, since Firefox puts the question to the user. */
function askToKeep(): void {
  if (hasAsked) return;
  hasAsked = true;
  void attempt(() => navigator.storage.persist())?.then((is) => (isLasting.value = is));
}

/** Ids sort by age. */
export function newId(): string {
  return `${Date.now()}-${Math.floor(Math.random() * 1e9)}`;
}

/** Items of one kind, each under a key of its own. */
export class Shelf<T extends { id: string }> {
  readonly items: Signal<T[]>;

  constructor(
    private readonly prefix: string,
    private readonly schema: Schema<T>,
  ) {
    this.items = signal(this.readAll());
    onOtherTab(prefix, () => (this.items.value = this.readAll()));
  }

  get(id: string): T | undefined {
    return read(this.prefix + id, this.schema);
  }

  /** Whether the browser took it. */
  put(item: T): boolean {
    this.items.value = [...this.without(item.id), item];
    askToKeep();
    return write(this.prefix + item.id, item);
  }

  remove(id: string): void {
    this.items.value = this.without(id);
    remove(this.prefix + id);
  }

  private without(id: string): T[] {
    return this.items.peek().filter((item) => item.id !== id);
  }

  private readAll(): T[] {
    const stored = attempt(() => Object.keys(localStorage)) ?? [];
    const keys = [...new Set([...stored, ...unsaved.peek().keys()])];
    const own = keys.filter((key) => key.startsWith(this.prefix));
    return own.flatMap((key) => read(key, this.schema) ?? []);
  }
}
