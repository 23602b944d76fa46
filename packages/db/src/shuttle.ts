/** A trip that takes longer than this is not waited for, so that a stalled one holds up no other. */
const LONGEST_WAIT_MS = 5;

interface Trip<Question, Answer> {
  questions: Question[];
  answers: Promise<Answer[]>;
  leave(): void;
  timer?: NodeJS.Timeout;
}

/**
 * Lets calls share round trips to a store, since waking it costs more than its work does. Those that
 * arrive in one turn of the event loop, or while a trip is away, take the next together. None is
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
    const questions: Question[] = [];
    let leave = () => {};
    const answers = new Promise<Answer[]>((resolve) => {
      leave = () => {
        if (this.#boarding !== trip) return;
        this.#boarding = undefined;
        clearTimeout(trip.timer);
        resolve(this.#travel(questions));
      };
    });
    const trip: Trip<Question, Answer> = { questions, answers, leave };
    if (this.#away > 0) trip.timer = setTimeout(leave, LONGEST_WAIT_MS);
    else setImmediate(leave);
    return trip;
  }

  async #travel(questions: Question[]): Promise<Answer[]> {
    this.#away += 1;
    try {
      return await this.send(questions);
    } finally {
      this.#away -= 1;
      if (this.#boarding) setImmediate(this.#boarding.leave);
      else if (this.#away === 0) this.onIdle?.();
    }
  }
}
