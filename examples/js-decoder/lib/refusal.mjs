/** An input that the format does not allow. */
export class Refusal extends Error {
  /**
   * @param {string} code One of the codes in docs/errors.md.
   * @param {string} cause
   */
  constructor(code, cause) {
    super(`${cause} [${code}]`);
    this.code = code;
  }
}
