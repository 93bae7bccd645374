// The types that the scripts in this folder share. Only the type checker reads this file.

type Field = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;
type Entry = [name: string, value: string];
type Values = Record<string, string>;
type SecretList = typeof import("./secrets.json");

type Submission = { path: string; fields: Values };
type Question = { path: string; field: string; filled: Values; typed: string };
type Suggestion = { value: string; probability: number; distinguishing: boolean };

/** What the filler needs from outside the page. */
interface Service {
  secrets(): Promise<SecretList>;
  suggest(question: Question): Promise<Suggestion[]>;
  report(submission: Submission): Promise<void>;
}

/** What a page's script asks of the plug-in's worker. */
type Message =
  | { action: "secrets" }
  | { action: "suggest"; details: Question }
  | { action: "report"; details: Submission };

type Account = { server: string; token: string; mode?: string };
type Settings = Required<Account> & { sites: string[] };

/** Where the hashed mode keeps its key, and the value of each hash. */
interface Store {
  get(key: string): Promise<string | null | undefined>;
  set(key: string, value: string): Promise<void>;
  clear(): Promise<void>;
}

/** The answer of each route under /api/foam/. */
interface Answers {
  suggestions: Suggestion[];
  submissions: null;
  forget: { submissions: number };
  whoami: { user: string };
}

/** The server writes this into foam.js. */
declare const SECRET_LIST: SecretList;

/** Only the worker has this. */
declare function importScripts(...urls: string[]): void;
