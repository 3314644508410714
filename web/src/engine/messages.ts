// What the engine can be asked, and what it answers. The build generates the types from Rust.

import type { Cumulative, Reply, Request } from "../../engine/pkg/messages";

export type * from "../../engine/pkg/messages";

export type JobName = Request["job"];
export type RequestFor<J extends JobName> = Extract<Request, { job: J }>;
export type ReplyTo<J extends JobName> = Extract<Reply, { job: J }>["value"];

export type ProgramJobName = "odds" | "simulate" | "roll" | "strategy" | "play";
export type ProgramRequest = RequestFor<ProgramJobName>;
export type CheckRequest = RequestFor<"check">;
export type Advised = ReplyTo<"strategy">;
export type Rolled = ReplyTo<"roll">;

export type Setting = [name: string, value: string];
export type Show = "exactly" | Cumulative;

export interface Progress {
  what: "budget" | "cases" | "plays";
  share: number;
}
