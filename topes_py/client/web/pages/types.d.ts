// What the pages expect of the API and of their HTML. Only the type checker reads this file.

export type Column = { table: string; column: string };
export type Subject = { source?: Column; examples?: string[] };
export type Saved = { name: string; english: string };

/** What a control changes. The pages only send it back. */
export type Edit = Record<string, string | number>;
export type Control = {
  control: "field" | "texts" | "choice" | "menu" | "add" | "remove";
  text: string;
  label: string;
  options: string[];
  edit: Edit;
};
export type Word = Control | { control: null; text: string };
export type Passage = { heading: Word[]; sentences: Word[][]; passages: Passage[] };

export type Shape = { shape: string; share: number; example: string };
export type Sample = { sample: string; rows: number; shapes: Shape[]; english: string | null };
export type Misfit = {
  value: string;
  count: number;
  verdict: string;
  reason: string;
  marked: [before: string, fault: string, after: string];
};
export type Preview = { rows: Record<string, number>; misfits: Misfit[]; more: number };
export type Revision = { english?: string; edit?: Edit; text?: string; accept?: string };
export type View = { english: string; passage: Passage; preview: Preview; moved: Edit | null };

export type Proposal = Saved & { source?: Column; replacing: string | null };
export type Change = { was: string; now: string; count: number; examples: string[] };
export type Changes = Column & { changes: Change[] };

export type Mapping = Record<"form" | "field" | "other_form" | "other_field", string> & {
  probability: number;
};
export type Holder = { user: string; created_at: string };

/** An error, with what the server says of it. */
export type Problem = Error & { detail?: string; hint?: string; status?: number };

interface Gets {
  columns: (Column & { format: string | null })[];
  formats: Saved[];
  users: Holder[];
  [search: `mappings?${string}`]: Mapping[];
}

interface Posts {
  samples: [body: Subject & { infer: boolean }, answer: Sample];
  preview: [body: Revision & { sample: string }, answer: View];
  changes: [body: Proposal, answer: Changes[]];
  formats: [body: Proposal & { enforce: string }, answer: { english: string }];
  export: [body: { english: string; notation: string; column?: string }, answer: { text: string }];
  mappings: [body: object, answer: null];
  users: [body: { user: string }, answer: { user: string; token: string }];
}

export interface Call {
  <Route extends keyof Gets>(route: Route): Promise<Gets[Route]>;
  <Route extends keyof Posts>(route: Route, body: Posts[Route][0]): Promise<Posts[Route][1]>;
  (route: "users", body: { user: string }, method: "DELETE"): Promise<null>;
}

export interface ById {
  (id: "table" | "column" | "format" | "download" | "enforce"): HTMLSelectElement;
  (id: "paste" | "undo" | "review" | "save" | "find"): HTMLButtonElement;
  (id: "name" | "search" | "user"): HTMLInputElement;
  (id: "english" | "examples"): HTMLTextAreaElement;
  (id: "pasting" | "saving"): HTMLDialogElement;
  (id: string): HTMLElement;
}
