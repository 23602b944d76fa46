import pg from "pg";

export interface Member {
  config: pg.QueryConfig & { rowMode?: string };
  values: (Buffer | string | null)[];
  resolve: (result: pg.QueryResult) => void;
  reject: (error: Error) => void;
}

/** What `pg` has on a result and does not declare. */
type Result = pg.Result & {
  addFields(fields: unknown): void;
  parseRow(fields: unknown): pg.QueryResultRow;
  addCommandComplete(message: unknown): void;
};

export const resultFor = ({ config }: Pick<Member, "config">) =>
  new pg.Result(config.rowMode ?? "", config.types as typeof pg.types) as Result;

/** By name, what each connection has prepared, as an empty result that can parse its rows. */
const preparedOn = new WeakMap<pg.Connection, Map<string, Result>>();

/**
 * Statements that the server answers in one packet. `pg` has it flush after each, which costs both
 * sides more than a small statement does. The first to fail gives its error to those behind it,
 * which the server skips. Outside a transaction, a batch would commit as a whole.
 */
export class Batch extends pg.Query {
  #prepared: Map<string, Result> | undefined;
  readonly #parsers: Result[] = [];
  readonly #results: Result[];
  #answered = 0;

  constructor(private readonly members: Member[]) {
    super("");
    this.#results = members.map(resultFor);
  }

  override submit = (connection: pg.Connection): void => {
    this.#prepared = preparedOn.get(connection);
    if (!this.#prepared) preparedOn.set(connection, (this.#prepared = new Map()));
    connection.stream.cork();
    for (const member of this.members) {
      const { name = "", text } = member.config;
      const known = this.#prepared.get(name);
      this.#parsers.push(known ?? resultFor(member));
      // A statement that failed, or is still on its way, may have left its name taken.
      if (!known && name) connection.close({ type: "S", name }, true);
      if (!known) connection.parse({ name, text, types: [] }, true);
      connection.bind({ statement: name, values: member.values }, true);
      if (!known) connection.describe({ type: "P" }, true);
      connection.execute(null, true);
    }
    connection.sync();
    connection.stream.uncork();
  };

  // `pg` calls these as the server answers.

  handleRowDescription({ fields }: { fields: unknown }): void {
    this.#parsers[this.#answered]?.addFields(fields);
  }

  handleDataRow({ fields }: { fields: unknown }): void {
    const parser = this.#parsers[this.#answered];
    try {
      if (parser) this.#results[this.#answered]?.rows.push(parser.parseRow(fields));
    } catch (error) {
      // Thrown from here, it would end the process.
      this.members[this.#answered]?.reject(error as Error);
    }
  }

  handleCommandComplete(message: unknown): void {
    const place = this.#answered++;
    const [name, parser] = [this.members[place]?.config.name, this.#parsers[place]];
    if (name && parser) this.#prepared?.set(name, parser);
    const result = this.#results[place];
    result?.addCommandComplete(message);
    if (result && parser) result.fields = parser.fields;
  }

  handleError(error: Error): void {
    // An error after the last answer is that of the statement's own commit.
    const failed = this.members.splice(Math.min(this.#answered, this.members.length - 1));
    // It may have been closed, and not prepared again.
    this.#prepared?.delete(failed[0]?.config.name ?? "");
    this.handleReadyForQuery();
    for (const member of failed) member.reject(error);
  }

  handleReadyForQuery(): void {
    for (const [place, result] of this.#results.entries()) this.members[place]?.resolve(result);
  }
}
