/** Runs jobs one at a time, in order. A failure is its caller's alone. */
export class Queue {
  #last: Promise<unknown> = Promise.resolve();

  run<Result>(job: () => Promise<Result> | Result): Promise<Result> {
    const result = this.#last.then(job);
    this.#last = result.catch(() => {});
    return result;
  }
}
