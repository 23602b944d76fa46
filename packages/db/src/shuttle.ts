/** A trip that takes longer than this is not waited for, so that a stalled one holds up no other. */
const LONGEST_WAIT_MS = 5;

/** A trip waits for as long as each turn of the event loop brings more, until it has this many. */
const ENOUGH = 16;

interface Trip<Question, Answer> {
  questions: Question[];
  answers: Promise<Answer[]>;
  settle(answers: Promise<Answer[]>): void;
  timer: NodeJS.Timeout | undefined;
}

/**
 * Lets calls share round trips to a store, since waking it costs more than its work does. Those that
 * arrive together, or while a trip is away, take the next together. None is
 * answered by a trip that left before it arrived.
 */
export class Shuttle<Question, Answer> {
  #boarding: Trip<Question, Answer> | undefined;
  #away = 0;

  /** `send` gives the answers in the order of the questions. */
  constructor(
    private readonly send: (questions: Question[]) => Promise<Answer[]>,
    private readonly onIdle?: () => void,
  ) {}

  ask(question: Question): Promise<Answer> {
    const trip = (this.#boarding ??= this.#prepare());
    const seat = trip.questions.push(question) - 1;
    return trip.answers.then((answers) => answers[seat] as Answer);
  }

  #prepare(): Trip<Question, Answer> {
    let settle: Trip<Question, Answer>["settle"] = () => {};
    const answers = new Promise<Answer[]>((resolve) => (settle = resolve));
    const trip: Trip<Question, Answer> = { questions: [], answers, settle, timer: undefined };
    if (this.#away === 0) this.#leaveSoon(trip, 1);
    else trip.timer = setTimeout(() => this.#leave(trip), LONGEST_WAIT_MS);
    return trip;
  }

  #leaveSoon(trip: Trip<Question, Answer>, boarded: number): void {
    setImmediate(() => {
      const { length } = trip.questions;
      if (length > boarded && length < ENOUGH) this.#leaveSoon(trip, length);
      else this.#leave(trip);
    });
  }

  #leave(trip: Trip<Question, Answer>): void {
    if (this.#boarding !== trip) return;
    this.#boarding = undefined;
    clearTimeout(trip.timer);
    trip.settle(this.#travel(trip.questions));
  }

  async #travel(questions: Question[]): Promise<Answer[]> {
    this.#away += 1;
    try {
      return await this.send(questions);
    } finally {
      this.#away -= 1;
      if (this.#boarding) this.#leaveSoon(this.#boarding, 1);
      else if (this.#away === 0) this.onIdle?.();
    }
  }
}
