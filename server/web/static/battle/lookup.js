// Fetches something that the server works out on request, and holds the latest answer.

/** @template Answer */
export class Lookup {
  /** @type {Answer} */
  value = null;
  #subject = null;
  #wanted = null;

  constructor(onArrival, onError) {
    this.onArrival = onArrival;
    this.onError = onError;
  }

  // Fetches an answer if the question has changed. The old one stays meanwhile, unless the subject is new or null.
  /** @param {() => Promise<Answer>} fetch */
  async want(subject, details, fetch) {
    const wanted = subject ? JSON.stringify([subject, details]) : null;
    if (wanted === this.#wanted) return;
    if (subject !== this.#subject || !subject) this.value = null;
    [this.#subject, this.#wanted] = [subject, wanted];
    if (!wanted) return;
    try {
      const value = await fetch();
      if (wanted !== this.#wanted) return;
      this.value = value;
      this.onArrival();
    } catch (error) {
      if (wanted !== this.#wanted) return;
      // Measurements of a table that has since changed must not stay on show.
      this.value = null;
      this.onError(error);
    }
  }
}
