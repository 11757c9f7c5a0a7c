// Views nest deeper than JavaScript's stack allows. So a recursive function is
// written as a generator, with `yield f(x)` for each call, and run from here.
import { Refusal } from './refusal.mjs';

/**
 * @template Result
 * @typedef {Generator<Call<unknown>, Result, any>} Call
 */

/**
 * @template Result
 * @param {Call<Result>} call
 * @returns {Result}
 */
export function run(call) {
  /** @type {Call<unknown>[]} */
  const stack = [call];
  let result;
  while (stack.length > 0) {
    const step = stack[stack.length - 1].next(result);
    result = step.done ? step.value : undefined;
    if (step.done) stack.pop();
    else stack.push(step.value);
  }
  return /** @type {Result} */ (result);
}

/**
 * @param {number} depth
 * @param {number} limit
 */
export function checkDepth(depth, limit) {
  if (depth > limit) throw new Refusal('too-deep', `arrays and objects nest deeper than ${limit}`);
}
